/* finish.c - what needs the whole dump: roots, the targets of references, types and sizes. */
#include "read/jvm/hprof/dump.h"

#include "read/jvm/classes.h"

#include <stdio.h>
#include <stdlib.h>

static struct vms_hprof_class *class_of(const struct vms_hprof_dump *dump, uint32_t object) {
    return &dump->classes.items[dump->graph->objects.items[object].type];
}

static bool has_failed(const struct vms_hprof_dump *dump) {
    return dump->arena.failed || dump->addresses.arena.failed || vms_heap_graph_failed(dump->graph);
}

static bool number_objects(struct vms_hprof_dump *dump) {
    if (has_failed(dump) || !vms_hprof_count_marks(&dump->addresses))
        return false;
    for (uint32_t i = 0; i < dump->graph->objects.count; i++) {
        struct vms_heap_object *object = &dump->graph->objects.items[i];
        vms_hprof_number(&dump->addresses, (struct vms_hprof_key){object->id, dump->object_keys.items[i]}, i);
        object->id = 0;
    }
    return true;
}

/* A loader that a cut dump lacks is taken to be the usual one. */
static bool is_permanent_loader(struct vms_hprof_dump *dump, uint64_t id) {
    uint32_t loader =
        id ? vms_hprof_object_at(&dump->addresses, vms_hprof_key_of(&dump->addresses, id)) : VMS_NO_OBJECT;
    return loader == VMS_NO_OBJECT ||
           vms_starts_with(class_of(dump, loader)->name, "jdk/internal/loader/ClassLoaders$") ||
           vms_starts_with(class_of(dump, loader)->name, "sun/misc/Launcher$");
}

struct frame {
    struct vms_span class_name, method;
};

/* A stack's record is its frames' ids; a frame's is the ids of its method's name, signature and file, and
 * then its class's serial number. */
static bool find_frame(const struct vms_hprof_dump *dump, uint32_t thread, size_t depth,
                       struct frame *found) {
    struct vms_span stack = vms_hprof_kept(&dump->stacks, thread), frame = VMS_SPAN("");
    if (depth < stack.len / dump->id_bytes)
        frame = vms_hprof_kept(&dump->frames, vms_hprof_id(dump, stack.at + depth * dump->id_bytes));
    if (frame.len < 3 * dump->id_bytes + 4)
        return false;
    found->class_name = vms_hprof_kept(&dump->class_names, vms_big_endian(frame.at + 3 * dump->id_bytes, 4));
    found->method = vms_hprof_kept(&dump->strings, vms_hprof_id(dump, frame.at));
    return true;
}

/* A dump has no names for local variables, but says which method each is in. The JVM puts the error's
 * constructor on top of the thread that ran out of memory. */
static uint32_t label_of_local(struct vms_hprof_dump *dump, const struct vms_hprof_root *root) {
    struct frame frame;
    dump->graph->ran_out |= find_frame(dump, root->thread, 0, &frame) &&
                            vms_span_is(frame.class_name, "java/lang/OutOfMemoryError");
    if (!find_frame(dump, root->thread, root->depth, &frame))
        return dump->incidental_label;
    char text[VMS_HPROF_NAME_BYTES];
    snprintf(text, sizeof text, "a local variable of %s",
             vms_java_member_name(dump->code, frame.class_name, frame.method));
    return vms_heap_add_label(dump->graph,
                              (struct vms_heap_label){.name = vms_code_word(dump->code, vms_span_of(text)),
                                                      .link = VMS_LINK_VARIABLE});
}

struct local {
    int64_t callers; /* How many frames lie below its own. */
    const struct vms_hprof_root *root;
};

static int by_falling_callers(const void *first, const void *second) {
    const struct local *a = first, *b = second;
    if (a->callers != b->callers)
        return a->callers > b->callers ? -1 : 1;
    return (a->root > b->root) - (a->root < b->root);
}

/* A method mostly works on what its callers hold: when memory runs out in HashMap.put, the map is a local
 * variable there, but it is the field that the programmer knows. So the variables of each level of the stacks
 * are held by an object, which leads to the next level's only as a last resort. Returns the outermost. */
static uint32_t add_locals(struct vms_hprof_dump *dump) {
    struct local *locals = VMS_NEW(&dump->arena, struct local, dump->roots.count);
    size_t count = 0;
    for (size_t i = 0; locals && i < dump->roots.count; i++) {
        const struct vms_hprof_root *root = &dump->roots.items[i];
        if (root->kind != VMS_HPROF_FRAME_ROOT)
            continue;
        size_t frames = vms_hprof_kept(&dump->stacks, root->thread).len / dump->id_bytes;
        locals[count++] =
            (struct local){root->depth < frames ? (int64_t)(frames - 1 - root->depth) : INT64_MAX, root};
    }
    if (count)
        qsort(locals, count, sizeof *locals, by_falling_callers);
    uint32_t level = vms_hprof_add_object(dump, VMS_HPROF_ROOTS, 0, 0);
    for (size_t i = 0; i < count; i++) {
        if (i && locals[i].callers != locals[i - 1].callers) {
            uint32_t inner = level;
            level = vms_hprof_add_object(dump, VMS_HPROF_ROOTS, 0, 0);
            vms_hprof_add_edge(dump, dump->incidental_label, VMS_HPROF_NUMBERED(inner));
        }
        vms_hprof_add_edge(dump, label_of_local(dump, locals[i].root), locals[i].root->key);
    }
    return level;
}

/* The classes that can never be unloaded are roots, so a path through a static field is a short one. Each
 * has its `id` set until the edges are resolved. */
static void add_roots(struct vms_hprof_dump *dump) {
    uint32_t locals = add_locals(dump);
    dump->graph->root = vms_hprof_add_object(dump, VMS_HPROF_ROOTS, 0, 0);
    for (size_t i = 0; i < dump->classes.count; i++) {
        const struct vms_hprof_class *class = &dump->classes.items[i];
        if (class->object != VMS_NO_OBJECT && is_permanent_loader(dump, class->loader_id)) {
            dump->graph->objects.items[class->object].id = true;
            vms_hprof_add_edge(dump, dump->internal_label, class->key);
        }
    }
    for (size_t i = 0; i < dump->roots.count; i++) {
        const struct vms_hprof_root *root = &dump->roots.items[i];
        if (root->kind != VMS_HPROF_FRAME_ROOT)
            vms_hprof_add_edge(
                dump, root->kind == VMS_HPROF_THREAD_ROOT ? dump->internal_label : dump->incidental_label,
                root->key);
    }
    vms_hprof_add_edge(dump, dump->incidental_label, VMS_HPROF_NUMBERED(locals));
}

/* Drops the edges that lead nowhere, and those from instances to classes that are roots anyway. */
static void resolve_edges(struct vms_hprof_dump *dump) {
    struct vms_heap_graph *graph = dump->graph;
    uint32_t kept = 0, from = 0;
    for (uint32_t object = 0; object < graph->objects.count; object++) {
        uint32_t end = vms_heap_edges_end(graph, object);
        graph->objects.items[object].first_edge = kept;
        for (; from < end; from++) {
            struct vms_heap_edge edge = graph->edges.items[from];
            edge.target = vms_hprof_object_at(
                &dump->addresses, (struct vms_hprof_key){edge.target, dump->edge_keys.items[from]});
            if (edge.target != VMS_NO_OBJECT &&
                !(edge.label == dump->class_label && graph->objects.items[edge.target].id))
                graph->edges.items[kept++] = edge;
        }
    }
    graph->edges.count = kept;
    for (size_t i = 0; i < dump->classes.count; i++)
        if (dump->classes.items[i].object != VMS_NO_OBJECT)
            graph->objects.items[dump->classes.items[i].object].id = 0;
}

/* The first of the object's edges with such a link, or NULL. */
static struct vms_heap_edge *edge_by_link(const struct vms_heap_graph *graph, uint32_t object,
                                          enum vms_heap_link link) {
    for (uint32_t i = graph->objects.items[object].first_edge; i < vms_heap_edges_end(graph, object); i++)
        if (vms_heap_label_of(graph, graph->edges.items[i].label).link == link)
            return &graph->edges.items[i];
    return NULL;
}

struct thread_local {
    uint32_t entry, variable;
};

/* A thread keeps each value in an entry, which refers weakly to the ThreadLocal that the programmer named.
 * Gives the value that name. Meanwhile a ThreadLocal's `id` holds its label, plus 2; or 1 until that is
 * found. */
static void name_thread_locals(struct vms_hprof_dump *dump) {
    struct vms_heap_graph *graph = dump->graph;
    struct vms_heap_object *objects = graph->objects.items;
    VMS_ARRAY(struct thread_local) found = {0};
    for (uint32_t i = 0; i < graph->objects.count; i++) {
        const struct vms_heap_edge *weak =
            vms_span_is(class_of(dump, i)->name, "java/lang/ThreadLocal$ThreadLocalMap$Entry")
                ? edge_by_link(graph, i, VMS_LINK_WEAK)
                : NULL;
        if (weak && VMS_PUSH(found, (struct thread_local){i, weak->target}))
            objects[weak->target].id = 1;
    }
    for (size_t i = 0; found.count && i < graph->edges.count; i++) {
        struct vms_heap_edge edge = graph->edges.items[i];
        struct vms_heap_label label = vms_heap_label_of(graph, edge.label);
        if (label.name && objects[edge.target].id &&
            (objects[edge.target].id == 1 || label.link == VMS_LINK_VARIABLE) &&
            edge.label < dump->first_local_label)
            objects[edge.target].id = edge.label + 2;
    }
    for (size_t i = 0; i < found.count; i++) {
        struct vms_heap_edge *value = edge_by_link(graph, found.items[i].entry, VMS_LINK_ELEMENT);
        uint32_t named = objects[found.items[i].variable].id;
        if (value && named > 1) {
            struct vms_heap_label label = graph->labels.items[named - 2];
            label.role = VMS_ROLE_THREAD_LOCAL;
            value->label = vms_heap_add_label(graph, label);
        }
    }
    for (size_t i = 0; i < found.count; i++)
        objects[found.items[i].variable].id = 0;
    free(found.items);
}

static int compare_texts(const void *object, const void *text) {
    uint32_t a = *(const uint32_t *)object, b = ((const struct vms_hprof_text *)text)->object;
    return (a > b) - (a < b);
}

/* An array of chars is written high byte first. From JDK 9 a string has bytes instead: Latin-1, or UTF-16 in
 * the order of the machine, which is taken to be low byte first. */
static void add_text(struct vms_hprof_dump *dump, uint32_t string) {
    struct vms_heap_graph *graph = dump->graph;
    const struct vms_heap_edge *value = edge_by_link(graph, string, VMS_LINK_INTERNAL);
    const struct vms_hprof_text *text =
        value ? bsearch(&value->target, dump->texts.items, dump->texts.count, sizeof *text, compare_texts)
              : NULL;
    if (!text)
        return;
    bool has_chars = graph->objects.items[text->object].type == VMS_HPROF_CHAR;
    size_t width = has_chars || graph->objects.items[string].bytes ? 2 : 1, length = 0;
    char utf8[3 * VMS_HPROF_TEXT_BYTES];
    for (size_t i = 0; i + width <= text->bytes.len; i += width) {
        uint16_t unit = (uint16_t)vms_big_endian(text->bytes.at + i, width);
        length += vms_put_utf8(utf8 + length, width == 2 && !has_chars ? __builtin_bswap16(unit) : unit);
    }
    struct vms_heap_text kept = {string, vms_code_word(dump->code, (struct vms_span){utf8, length})};
    dump->arena.failed |= !VMS_PUSH(graph->texts, kept);
}

static uint32_t type_of(struct vms_hprof_dump *dump, size_t number) {
    const struct vms_hprof_class *class = &dump->classes.items[number];
    struct vms_heap_type type = {.internal = true};
    if (number == VMS_HPROF_ROOTS || number == VMS_HPROF_NATIVE_MEMORY) {
        type.name =
            vms_code_word(dump->code, vms_span_of(number == VMS_HPROF_ROOTS ? "roots" : "native memory"));
        type.role = number == VMS_HPROF_ROOTS ? VMS_ROLE_PLUMBING : VMS_ROLE_BUFFER;
    } else {
        type.name = vms_java_class_name(dump->code, class->name);
        type.internal = vms_java_is_jdks(class->name);
        type.role = number == VMS_HPROF_CLASS_OBJECT ? VMS_ROLE_SCOPE
                    : class->is_laid_out             ? class->role
                                                     : vms_java_role(class->name);
    }
    return vms_heap_add_type(dump->graph, type);
}

static void size_class_objects(struct vms_hprof_dump *dump, struct vms_hprof_sizing sizing) {
    struct vms_hprof_contents own = {0};
    for (size_t i = VMS_HPROF_FIRST_CLASS; i < dump->classes.count; i++)
        if (dump->classes.items[i].is_laid_out && vms_span_is(dump->classes.items[i].name, "java/lang/Class"))
            own = dump->classes.items[i].contents;
    for (size_t i = VMS_HPROF_FIRST_CLASS; i < dump->classes.count; i++) {
        const struct vms_hprof_class *class = &dump->classes.items[i];
        struct vms_hprof_contents all = {own.primitive_bytes + class->statics.primitive_bytes,
                                         own.references + class->statics.references, false};
        if (class->object != VMS_NO_OBJECT)
            dump->graph->objects.items[class->object].bytes = (uint64_t)vms_hprof_size(sizing, all);
    }
}

static void give_types_and_sizes(struct vms_hprof_dump *dump) {
    struct vms_hprof_sizing sizing = vms_hprof_elect(&dump->ballot, dump->id_bytes);
    uint32_t *types = VMS_NEW(&dump->arena, uint32_t, dump->classes.count); /* Each plus 1, once needed. */
    size_class_objects(dump, sizing);
    for (uint32_t i = 0; types && dump->texts.count && i < dump->graph->objects.count; i++)
        if (class_of(dump, i)->role == VMS_ROLE_TEXT)
            add_text(dump, i);
    for (uint32_t i = 0; types && i < dump->graph->objects.count; i++) {
        struct vms_heap_object *object = &dump->graph->objects.items[i];
        size_t number = object->type;
        if (number > VMS_HPROF_NATIVE_MEMORY)
            object->bytes = (uint64_t)vms_hprof_size(
                sizing, vms_hprof_times(dump->classes.items[number].contents, (int64_t)object->bytes));
        if (!types[number])
            types[number] = type_of(dump, number) + 1;
        object->type = types[number] - 1;
    }
}

bool vms_hprof_finish(struct vms_hprof_dump *dump) {
    struct vms_heap_graph *graph = dump->graph;
    bool has_objects = graph->objects.count && number_objects(dump);
    dump->first_local_label = (uint32_t)graph->labels.count;
    if (has_objects)
        add_roots(dump);
    if (has_objects && !has_failed(dump)) {
        resolve_edges(dump);
        name_thread_locals(dump);
        give_types_and_sizes(dump);
    }
    if (has_failed(dump))
        graph->objects.count = 0;
    bool had_memory = !dump->arena.failed && !dump->addresses.arena.failed;
    vms_map_free(&dump->strings);
    vms_map_free(&dump->frames);
    vms_map_free(&dump->stacks);
    vms_map_free(&dump->class_names);
    vms_names_free(&dump->class_ids);
    vms_hprof_free_addresses(&dump->addresses);
    free(dump->classes.items);
    free(dump->roots.items);
    free(dump->texts.items);
    free(dump->object_keys.items);
    free(dump->edge_keys.items);
    vms_arena_free(&dump->arena);
    *dump = (struct vms_hprof_dump){0};
    return had_memory;
}
