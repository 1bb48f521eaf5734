package io.obscure.rpc;

import java.util.concurrent.CompletableFuture;
import org.slf4j.helpers.MessageFormatter;

public class Channel {
    public static void call() {
        // The wait is below a well-known library's frames as well.
        MessageFormatter.format("{}", new Object() {
            @Override
            public String toString() {
                return new CompletableFuture<String>().join();
            }
        });
    }
}
