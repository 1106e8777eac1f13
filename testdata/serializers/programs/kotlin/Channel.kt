package com.rabbitmq.client

/** Stands in for the broker's client. */
class Channel {
    val sent = mutableListOf<String>()

    fun basicPublish(exchange: String, key: String, body: String) {
        sent.add(body)
    }
}
