#include "base/suggest.h"

#include <stdint.h>

enum {
    LONGEST = 64
};

static bool same_letter(char a, char b) {
    return a == b || (vms_is_letter(a) && (a | 0x20) == (b | 0x20));
}

static uint8_t least(int a, int b) {
    return (uint8_t)(a < b ? a : b);
}

size_t vms_edit_distance(struct vms_span a, struct vms_span b) {
    if (a.len > LONGEST || b.len > LONGEST)
        return SIZE_MAX;
    uint8_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a.at[i - 1], b.at[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.at[i - 1], b.at[j - 2]) &&
                same_letter(a.at[i - 2], b.at[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.len][b.len];
}

void vms_suggest(struct vms_suggestion *suggestion, const char *known) {
    struct vms_span typed = suggestion->typed, name = vms_span_of(known);
    size_t allowed = typed.len < 3 ? 0 : typed.len < 6 ? 1 : 2;
    size_t distance = vms_edit_distance(typed, name);
    bool is_start = typed.len >= 2 && typed.len < name.len && memcmp(name.at, typed.at, typed.len) == 0;
    if ((distance <= allowed || is_start) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
