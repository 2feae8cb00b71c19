// Keeps a receipt for each order until the heap is full or, given the saved run, 8 MB of them after the first round.
import java.io.File;
import java.util.HashMap;
import java.util.Map;

public class Service {
    static final Map<Integer, long[]> receiptsById = new HashMap<>();

    static long[] makeReceipt() {
        return new long[500];
    }

    static final Map<Integer, Class<?>> pluginsById = new HashMap<>();

    static class Plugin {
        static final byte[] table = new byte[100000];
    }

    static void loadPlugins() throws Exception {
        java.net.URL[] here = {Service.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int id = 0; id < 200; id++)
            pluginsById.put(id, Class.forName("Service$Plugin", true, new java.net.URLClassLoader(here, null)));
        System.exit(0);
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("plugins")) loadPlugins();
        boolean fills = arguments[0].equals("fill");
        String firstRound = "heap-".concat(new File("/proc/self").getCanonicalFile().getName()).concat("-round1.heapprofile");
        while (!fills && !new File(arguments[1], firstRound).exists()) Thread.sleep(20);
        for (int id = 0; fills || id < 2000; id++) receiptsById.put(id, makeReceipt());
        for (int i = 0; i < 8; i++) Runtime.getRuntime().addShutdownHook(new Thread(receiptsById::clear));
        System.out.println("ready");
        Thread.sleep(60000);
    }
}
