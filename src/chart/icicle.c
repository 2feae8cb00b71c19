/* icicle.c - phase trees as rows of boxes, each as wide as its share of the time. */
#include "chart/makers.h"

#include "analyse/phases.h"
#include "base/units.h"

/* Narrower boxes could not be told apart even after zooming. */
static const double narrowest = 1e-4;

struct root {
    const struct vms_phase_node *node;
    const char *label;
    enum vms_colour colour;
};

struct roots {
    struct root *items;
    size_t count;
};

static double children_ns(const struct vms_phase_node *node) {
    double total = 0;
    for (size_t i = 0; i < node->child_count; i++)
        total += (double)node->children[i].total_ns;
    return total;
}

static const char *describe(struct vms_arena *arena, const struct vms_phase_node *node, const char *parent) {
    const char *share =
        parent && isfinite(node->share)
            ? vms_arena_printf(arena, "%s of %s; ", vms_format_share(node->share).text, parent)
            : "";
    bool has_max = vms_known(node->max_ns);
    return vms_arena_printf(arena, "%s%s time%s%s%s", share, vms_format_count(node->count).text,
                            vms_plural(node->count), has_max ? ", at most " : "",
                            has_max ? vms_format_duration(node->max_ns).text : "");
}

static void add_boxes(struct vms_chart *chart, const struct vms_phase_node *node, struct vms_box box,
                      const char *parent) {
    static const enum vms_colour cycle[] = {VMS_SKY, VMS_GREEN, VMS_YELLOW, VMS_PURPLE, VMS_GREY};
    if (box.to - box.from < narrowest)
        return;
    box.amount = vms_arena_printf(&chart->arena, "%s", vms_format_duration(node->total_ns).text);
    box.detail = describe(&chart->arena, node, parent);
    if (!VMS_PUSH(chart->boxes, box))
        chart->arena.failed = true;
    /* A runtime's timers can add up to more than their parent's. */
    double width_per_ns = (box.to - box.from) / fmax((double)node->total_ns, children_ns(node));
    struct vms_box inner = {.to = box.from, .depth = box.depth + 1};
    for (size_t i = 0; i < node->child_count; i++) {
        const struct vms_phase_node *child = &node->children[i];
        inner.label = child->name;
        inner.colour = box.depth == 0 ? cycle[i % VMS_COUNT(cycle)] : box.colour;
        inner.from = inner.to;
        inner.to += (double)child->total_ns * width_per_ns;
        add_boxes(chart, child, inner, box.label);
    }
}

/* Roots alone are no tree: the tables already give their totals. */
static void lay_out(struct vms_chart *chart, const struct roots *roots) {
    double total_ns = 0;
    bool has_phases = false;
    for (size_t i = 0; i < roots->count; i++) {
        total_ns += (double)roots->items[i].node->total_ns;
        has_phases |= roots->items[i].node->child_count > 0;
    }
    struct vms_box box = {0};
    for (size_t i = 0; has_phases && total_ns > 0 && i < roots->count; i++) {
        const struct root *root = &roots->items[i];
        box.label = root->label;
        box.colour = root->colour;
        box.from = box.to;
        box.to += (double)root->node->total_ns / total_ns;
        add_boxes(chart, root->node, box, NULL);
    }
}

static bool find_trees(const struct vms_subject *subject, struct vms_chart *chart,
                       struct vms_phase_trees *trees, struct roots *roots) {
    if (subject->stream->phases.count == 0)
        return false;
    if (vms_phase_trees_of(subject->timeline, subject->stream, &chart->arena, trees))
        *roots = (struct roots){VMS_NEW(&chart->arena, struct root, 3 * trees->count + 1), 0};
    else
        chart->arena.failed = true;
    return !chart->arena.failed;
}

/* Where phases are known by cycle, the cycle's tree stands for its pauses. */
static bool is_known_by_cycle(const struct vms_phase_trees *trees, const struct vms_phase_tree *pauses) {
    for (size_t i = 0; pauses->root.child_count == 0 && i < trees->count; i++)
        if (trees->items[i].type == VMS_COLLECTION && trees->items[i].kind == pauses->kind &&
            trees->items[i].root.child_count)
            return true;
    return false;
}

void vms_chart_icicle(const struct vms_subject *subject, struct vms_chart *chart) {
    struct vms_phase_trees trees;
    struct roots roots;
    if (!find_trees(subject, chart, &trees, &roots))
        return;
    chart->note = "Width is total time. A gap under a box is time that the log does not break down.";
    for (size_t i = 0; i < trees.count; i++) {
        const struct vms_phase_tree *tree = &trees.items[i];
        if (tree->type == VMS_PAUSE ? !is_known_by_cycle(&trees, tree)
                                    : tree->type == VMS_COLLECTION && tree->root.child_count)
            roots.items[roots.count++] =
                (struct root){&tree->root, tree->root.name, vms_kind_colour(tree->kind)};
    }
    lay_out(chart, &roots);
}

void vms_chart_icicle_apart(const struct vms_subject *subject, struct vms_chart *chart) {
    struct vms_phase_trees trees;
    struct roots roots;
    if (!find_trees(subject, chart, &trees, &roots))
        return;
    chart->note = "Collector work while the program ran. Time on other threads is summed over them.";
    for (size_t i = 0; i < trees.count; i++) {
        const struct vms_phase_tree *tree = &trees.items[i];
        const char *name = tree->root.name;
        enum vms_colour colour = vms_kind_colour(tree->kind);
        if (tree->type == VMS_CONCURRENT)
            roots.items[roots.count++] = (struct root){&tree->root, name, colour};
        if (tree->between.child_count)
            roots.items[roots.count++] = (struct root){
                &tree->between, vms_arena_printf(&chart->arena, "%s, between pauses", name), colour};
        if (tree->background.child_count)
            roots.items[roots.count++] = (struct root){
                &tree->background, vms_arena_printf(&chart->arena, "%s, on other threads", name), colour};
    }
    lay_out(chart, &roots);
}
