package com.acme.billing;

import com.acme.common.Retry;
import io.obscure.rpc.Channel;

/** Waits in own code of two packages, below a library that is on no list. */
public class Billing {
    static void charge() {
        Retry.twice(Channel::call);
    }

    public static void main(String[] args) throws Exception {
        new Thread(Billing::charge, "charger").start();
        System.out.println("ready");
    }
}
