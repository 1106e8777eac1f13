package com.rabbitmq.client;

import java.util.ArrayList;
import java.util.List;

/** Stands in for the broker's client. */
public class Channel {
    public final List<String> sent = new ArrayList<>();

    public void basicPublish(String exchange, String key, String body) {
        sent.add(body);
    }
}
