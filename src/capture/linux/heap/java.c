/* java.c - the JVMTI agent of `vmscope run --heap`. It looks at the heap at each tick of work, at the first
 * OutOfMemoryError, and as the JVM shuts down.
 *
 * A flight recording would cost a second at the start, follow only a few old objects, and be empty after a
 * full heap; -XX:+HeapDumpOnOutOfMemoryError would print in the program's output.
 */
#include "base/stamp.h"
#include "capture/linux/heap/java_dump.h"
#include "capture/linux/heap/java_samples.h"
#include "capture/linux/heap/rounds.h"
#include "capture/linux/proc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* An idle JVM's own threads use a fifth of this. */
#define WORK_NS (VMS_TICK_NS / 100)

static const struct vms_dump_kind hprof = {"jvm", ".hprof"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct vms_rounds rounds;
static bool is_sampling;
static jobject runtime, shutdown_hook;
static jmethodID total_memory, free_memory;
/* ApplicationShutdownHooks.hooks. In a JDK without it, hooks run beside the last round. */
static jclass hooks_class;
static jfieldID hooks_field;

static int64_t heap_bytes(JNIEnv *jni) {
    jlong total = (*jni)->CallLongMethod(jni, runtime, total_memory);
    jlong unused = (*jni)->ExceptionCheck(jni) ? 0 : (*jni)->CallLongMethod(jni, runtime, free_memory);
    (*jni)->ExceptionClear(jni);
    return total - unused;
}

static void look(jvmtiEnv *jvmti, JNIEnv *jni, enum vms_occasion occasion) {
    pthread_mutex_lock(&lock);
    bool is_due = vms_round_begin(&rounds, occasion, heap_bytes(jni), 0);
    int64_t old_samples = is_due ? vms_round_count_samples(&rounds, vms_java_sample_count()) : 0;
    /* A dump is written as the heap is walked, and has 8 bytes for a reference that the heap keeps in 4. */
    if (is_due)
        vms_round_find_room(&rounds, 0, 2 * heap_bytes(jni));
    const char *failure = is_due && rounds.dump.text[0] ? vms_java_dump(rounds.dump.text) : NULL;
    if (is_due && (failure || !rounds.dump.text[0]))
        (*jvmti)->ForceGarbageCollection(jvmti);
    if (is_due || occasion != VMS_AT_TICK) {
        int64_t left_bytes = heap_bytes(jni);
        const struct vms_call_tree *tree = vms_java_samples_take(jni, old_samples);
        if (is_due)
            vms_round_end(&rounds, left_bytes, failure, is_sampling ? tree : NULL);
        else
            vms_rounds_save_allocated(&rounds, tree);
        vms_java_samples_give_back();
    }
    pthread_mutex_unlock(&lock);
}

static void JNICALL keep_time(jvmtiEnv *jvmti, JNIEnv *jni, void *unused) {
    (void)unused;
    for (;;) {
        int64_t before_ns = vms_clock_ns(CLOCK_PROCESS_CPUTIME_ID), samples = vms_java_sample_count();
        nanosleep(&(struct timespec){.tv_nsec = VMS_TICK_NS}, NULL);
        if (vms_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - before_ns >= WORK_NS ||
            vms_java_sample_count() > samples)
            rounds.worked_ns += VMS_TICK_NS;
        look(jvmti, jni, VMS_AT_TICK);
    }
}

static bool is_method(jvmtiEnv *jvmti, JNIEnv *jni, jmethodID method, const char *class_prefix,
                      const char *name) {
    char *text;
    jclass type;
    if ((*jvmti)->GetMethodName(jvmti, method, &text, NULL, NULL) != JVMTI_ERROR_NONE)
        return false;
    bool matches = strcmp(text, name) == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)text);
    if (!matches || (*jvmti)->GetMethodDeclaringClass(jvmti, method, &type) != JVMTI_ERROR_NONE)
        return false;
    matches = (*jvmti)->GetClassSignature(jvmti, type, &text, NULL) == JVMTI_ERROR_NONE;
    (*jni)->DeleteLocalRef(jni, type);
    if (!matches)
        return false;
    matches = vms_starts_with(vms_span_of(text), class_prefix);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)text);
    return matches;
}

/* When the last thread has ended, the launcher calls Shutdown.shutdown. The JDK's own handler of signals is
 * in Terminator. Any other way is the program's call of exit. */
static enum vms_occasion occasion_of_shutdown(jvmtiEnv *jvmti, JNIEnv *jni) {
    enum {
        DEPTH = 16
    };
    jvmtiStackInfo *threads;
    jint count;
    enum vms_occasion occasion = VMS_AT_EXIT;
    if ((*jvmti)->GetAllStackTraces(jvmti, DEPTH, &threads, &count) != JVMTI_ERROR_NONE)
        return occasion;
    for (const jvmtiStackInfo *thread = threads; thread < threads + count; thread++) {
        for (jint i = 0; i < thread->frame_count && occasion == VMS_AT_EXIT; i++) {
            jmethodID method = thread->frame_buffer[i].method;
            if (is_method(jvmti, jni, method, "Ljava/lang/Shutdown;", "shutdown"))
                occasion = VMS_AT_FINISH;
            else if (hooks_field && is_method(jvmti, jni, method, "Ljava/lang/Terminator", "handle"))
                occasion = VMS_AT_SIGNAL;
        }
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)threads);
    return occasion;
}

/* The JDK clears its table of shutdown hooks just before it starts them, all at once. */
static bool are_hooks_starting(JNIEnv *jni) {
    return hooks_field && !(*jni)->GetStaticObjectField(jni, hooks_class, hooks_field);
}

/* The first hook to start takes the round, and the others wait here, so that none can free anything before
 * it. Ours has nothing to run: it is there so that one starts. By JVMTI's own event for the JVM's death, the
 * collector has been stopped. */
static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    static bool has_looked;
    if (!are_hooks_starting(jni) && !(*jni)->IsSameObject(jni, thread, shutdown_hook))
        return;
    pthread_mutex_lock(&gate);
    if (!has_looked)
        look(jvmti, jni, occasion_of_shutdown(jvmti, jni));
    has_looked = true;
    pthread_mutex_unlock(&gate);
}

static void JNICALL on_exhaustion(jvmtiEnv *jvmti, JNIEnv *jni, jint flags, const void *reserved,
                                  const char *description) {
    (void)reserved, (void)description;
    static _Atomic bool has_happened;
    if (!(flags & JVMTI_RESOURCE_EXHAUSTED_THREADS) && !atomic_exchange(&has_happened, true))
        look(jvmti, jni, VMS_AT_OUT_OF_MEMORY);
}

static jobject new_thread(JNIEnv *jni, const char *name) {
    jclass type = (*jni)->FindClass(jni, "java/lang/Thread");
    jmethodID make = (*jni)->GetMethodID(jni, type, "<init>", "(Ljava/lang/String;)V");
    return (*jni)->NewObject(jni, type, make, (*jni)->NewStringUTF(jni, name));
}

static void turn_on(jvmtiEnv *jvmti, jvmtiEvent event) {
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
}

static void find_table_of_hooks(JNIEnv *jni) {
    jclass type = (*jni)->FindClass(jni, "java/lang/ApplicationShutdownHooks");
    if (type && (hooks_class = (*jni)->NewGlobalRef(jni, type)))
        hooks_field = (*jni)->GetStaticFieldID(jni, type, "hooks", "Ljava/util/IdentityHashMap;");
    (*jni)->ExceptionClear(jni);
}

static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)thread;
    jclass type = (*jni)->FindClass(jni, "java/lang/Runtime");
    total_memory = (*jni)->GetMethodID(jni, type, "totalMemory", "()J");
    free_memory = (*jni)->GetMethodID(jni, type, "freeMemory", "()J");
    jmethodID add_hook = (*jni)->GetMethodID(jni, type, "addShutdownHook", "(Ljava/lang/Thread;)V");
    jobject found = (*jni)->CallStaticObjectMethod(
        jni, type, (*jni)->GetStaticMethodID(jni, type, "getRuntime", "()Ljava/lang/Runtime;"));
    if (!(*jni)->ExceptionCheck(jni)) {
        runtime = (*jni)->NewGlobalRef(jni, found);
        shutdown_hook = (*jni)->NewGlobalRef(jni, new_thread(jni, "vmscope at exit"));
        (*jni)->CallVoidMethod(jni, runtime, add_hook, shutdown_hook);
    }
    if (!(*jni)->ExceptionCheck(jni)) {
        find_table_of_hooks(jni);
        turn_on(jvmti, JVMTI_EVENT_THREAD_START);
        turn_on(jvmti, JVMTI_EVENT_RESOURCE_EXHAUSTED);
        (*jvmti)->RunAgentThread(jvmti, new_thread(jni, "vmscope"), keep_time, NULL,
                                 JVMTI_THREAD_NORM_PRIORITY);
    }
    (*jni)->ExceptionClear(jni);
}

/* Whether the JVM runs one of the JDK's tools, or a build tool that starts the program in another JVM. */
static bool is_tool(struct vms_span command) {
    static const char *const tools[] = {"jdk.",
                                        "java.base/",
                                        "sun.",
                                        "com.sun.tools.",
                                        "org.gradle.wrapper.",
                                        "org.gradle.launcher.",
                                        "org.codehaus.plexus.classworlds."};
    /* These run the program inside the tool: `java Main.java`, and two of Maven's goals. */
    static const char *const hosts[] = {"javac.launcher.", "exec:java", "jetty:run"};
    bool found = false;
    for (size_t i = 0; i < VMS_COUNT(tools); i++)
        found |= vms_starts_with(command, tools[i]);
    for (size_t i = 0; i < VMS_COUNT(hosts); i++)
        found &= !vms_find(command, hosts[i]);
    return found;
}

static bool is_wanted(jvmtiEnv *jvmti) {
    char *command;
    if ((*jvmti)->GetSystemProperty(jvmti, "sun.java.command", &command) != JVMTI_ERROR_NONE)
        return true;
    bool wanted = !is_tool(vms_span_of(command));
    (*jvmti)->Deallocate(jvmti, (unsigned char *)command);
    return wanted;
}

static bool add_capabilities(jvmtiEnv *jvmti, jvmtiCapabilities wanted) {
    return (*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE;
}

/* Any other result would keep the JVM from starting. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)options, (void)reserved;
    static const jvmtiEventCallbacks callbacks = {.VMInit = on_start,
                                                  .ThreadStart = on_thread_start,
                                                  .ResourceExhausted = on_exhaustion,
                                                  .SampledObjectAlloc = vms_java_on_sample};
    jvmtiEnv *jvmti;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK || !is_wanted(jvmti) ||
        !vms_rounds_start(&rounds, &hprof))
        return JNI_OK;
    add_capabilities(jvmti, (jvmtiCapabilities){.can_generate_resource_exhaustion_heap_events = 1});
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    turn_on(jvmti, JVMTI_EVENT_VM_INIT);
    /* Java 8 cannot sample. */
    jint version = 0;
    (*jvmti)->GetVersionNumber(jvmti, &version);
    is_sampling = version >= JVMTI_VERSION_11 &&
                  add_capabilities(jvmti, (jvmtiCapabilities){.can_generate_sampled_object_alloc_events = 1,
                                                              .can_get_line_numbers = 1,
                                                              .can_get_source_file_name = 1});
    if (is_sampling) {
        (*jvmti)->SetHeapSamplingInterval(jvmti, VMS_JAVA_SAMPLE_BYTES);
        turn_on(jvmti, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
    }
    return JNI_OK;
}
