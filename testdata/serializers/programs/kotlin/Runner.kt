import com.rabbitmq.client.Channel
import java.lang.reflect.InvocationTargetException

fun main() {
    for (words in generateSequence(::readlnOrNull).map { it.split('\t') }) {
        val unit = Class.forName("${words[0]}.SampleKt")
        if (words.size == 1) {
            val channel = Channel()
            unit.getMethod("write", Channel::class.java).invoke(null, channel)
            println(channel.sent.joinToString("\t"))
            continue
        }
        try {
            unit.getMethod("read", String::class.java).invoke(null, words[1])
            println("ok")
        } catch (refusal: InvocationTargetException) {
            println(refusal.cause!!.javaClass.simpleName)
        }
    }
}
