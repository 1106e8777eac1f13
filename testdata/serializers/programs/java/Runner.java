import com.rabbitmq.client.Channel;
import java.lang.reflect.InvocationTargetException;
import java.util.Scanner;

public class Runner {
    public static void main(String[] arguments) throws Exception {
        for (var input = new Scanner(System.in); input.hasNextLine(); ) {
            var words = input.nextLine().split("\t");
            var unit = Class.forName(words[0] + ".Unit");
            if (words.length == 1) {
                var channel = new Channel();
                unit.getMethod("write", Channel.class).invoke(null, channel);
                System.out.println(String.join("\t", channel.sent));
                continue;
            }
            try {
                unit.getMethod("read", String.class).invoke(null, words[1]);
                System.out.println("ok");
            } catch (InvocationTargetException refusal) {
                System.out.println(refusal.getCause().getClass().getSimpleName());
            }
        }
    }
}
