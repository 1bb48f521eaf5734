package com.acme.common;

public class Retry {
    public static void twice(Runnable work) {
        work.run();
        work.run();
    }
}
