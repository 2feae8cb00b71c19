#include "read/v8/fields.h"

#include <math.h>

enum {
    LONGEST_KEY = 100
};

static bool in_key(char c) {
    return vms_is_letter(c) || vms_is_digit(c) || c == '_' || c == '.';
}

bool vms_v8_take_key(struct vms_span *text, bool json, struct vms_span *key) {
    struct vms_span rest = *text;
    if (json && !vms_take(&rest, ",") && !vms_take(&rest, "{"))
        return false;
    vms_take(&rest, " ");
    if (json && !vms_take(&rest, "\""))
        return false;
    *key = (struct vms_span){rest.at, 0};
    while (key->len < rest.len && key->len < LONGEST_KEY && in_key(rest.at[key->len]))
        key->len++;
    vms_skip(&rest, key->len);
    if (!key->len || !(json ? vms_take(&rest, "\":") : vms_take(&rest, "=")))
        return false;
    if (json)
        vms_take(&rest, " ");
    *text = rest;
    return true;
}

static struct vms_span take_word(struct vms_span *text) {
    struct vms_span value = {text->at, 0}, rest = *text;
    if (vms_take(&rest, "\"")) {
        if (vms_take_through(&rest, "\"", &value))
            *text = rest;
        return value;
    }
    while (value.len < text->len && (vms_is_letter(text->at[value.len]) || text->at[value.len] == '-'))
        value.len++;
    vms_skip(text, value.len);
    vms_take(text, "%");
    return value;
}

struct vms_span vms_v8_take_value_slowly(struct vms_span *text) {
    struct vms_span rest = *text;
    vms_take(&rest, "-");
    if (!vms_is_digit(vms_peek(rest)))
        return take_word(text);
    do
        while (vms_peek(rest) >= '.' && vms_peek(rest) <= '9')
            vms_skip(&rest, 1);
    while (vms_take(&rest, "e+") || vms_take(&rest, "e-"));
    struct vms_span value = vms_span_between(text->at, rest.at);
    vms_take(&rest, "%");
    *text = rest;
    return value;
}

int64_t vms_v8_number_with_exponent(struct vms_span value, int64_t unit) {
    int64_t billionths, exponent;
    if (!vms_take_scaled(&value, VMS_SECOND, &billionths) || !vms_take(&value, "e"))
        return VMS_ABSENT;
    bool negative = vms_take(&value, "-");
    vms_take(&value, "+");
    if (!vms_take_int(&value, &exponent) || value.len)
        return VMS_ABSENT;
    return vms_scale((double)billionths * pow(10, (double)(negative ? -exponent : exponent) - 9), unit);
}
