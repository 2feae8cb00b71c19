#include "base/json.h"

#include "base/limits.h"

#include <cmath>
#include <new>
#include <simdjson.h>

namespace dom = simdjson::dom;

static_assert(VMS_JSON_PADDING >= simdjson::SIMDJSON_PADDING, "callers pad too little");

struct vms_json_parser {
    dom::parser parser;
};

namespace {

// simdjson's elements and iterators are all a document and a place in it, like vms_json.
template <typename To, typename From> To recast(const From &from) {
    static_assert(sizeof(To) == sizeof(From) && std::is_trivially_copyable<From>::value, "layouts differ");
    To to;
    memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

template <typename T> bool get(vms_json value, T &out) {
    return value.document && !recast<dom::element>(value).get(out);
}

const char *explain(simdjson::error_code error) {
    switch (error) {
    case simdjson::DEPTH_ERROR:
        return "it is nested too deeply";
    case simdjson::MEMALLOC:
    case simdjson::CAPACITY:
        return "it does not fit in memory";
    case simdjson::UTF8_ERROR:
        return "it is not valid UTF-8";
    case simdjson::NUMBER_ERROR:
        return "a number is malformed or too large";
    case simdjson::UNCLOSED_STRING:
        return "it ends inside a string";
    case simdjson::STRING_ERROR:
    case simdjson::UNESCAPED_CHARS:
        return "a string is malformed";
    case simdjson::EMPTY:
        return "it is empty";
    default:
        return "it is cut short or malformed";
    }
}

const char *parse(vms_json_parser *parser, vms_span text, bool copy, vms_json *root) {
    dom::element element;
    simdjson::error_code error = parser->parser.parse(text.at, text.len, copy).get(element);
    *root = error ? vms_json{} : recast<vms_json>(element);
    return error ? explain(error) : nullptr;
}

} // namespace

vms_json_parser *vms_json_parser_new(void) {
    auto *parser = new (std::nothrow) vms_json_parser;
    if (parser && parser->parser.allocate(4096, VMS_MAX_JSON_DEPTH)) {
        delete parser;
        return nullptr;
    }
    return parser;
}

void vms_json_parser_free(vms_json_parser *parser) {
    delete parser;
}

const char *vms_json_parse(vms_json_parser *parser, vms_span text, vms_json *root) {
    return parse(parser, text, true, root);
}

const char *vms_json_parse_padded(vms_json_parser *parser, vms_span text, vms_json *root) {
    return parse(parser, text, false, root);
}

enum vms_json_type vms_json_type(vms_json value) {
    if (!value.document)
        return VMS_JSON_MISSING;
    switch (recast<dom::element>(value).type()) {
    case dom::element_type::ARRAY:
        return VMS_JSON_ARRAY;
    case dom::element_type::OBJECT:
        return VMS_JSON_OBJECT;
    case dom::element_type::STRING:
        return VMS_JSON_STRING;
    case dom::element_type::BOOL:
        return VMS_JSON_BOOL;
    case dom::element_type::NULL_VALUE:
        return VMS_JSON_NULL;
    default:
        return VMS_JSON_NUMBER;
    }
}

vms_json vms_json_member(vms_json object, const char *key) {
    dom::object members;
    dom::element found;
    return get(object, members) && !members.at_key(key).get(found) ? recast<vms_json>(found) : vms_json{};
}

vms_json vms_json_item(vms_json array, size_t index) {
    dom::array items;
    dom::element found;
    return get(array, items) && !items.at(index).get(found) ? recast<vms_json>(found) : vms_json{};
}

size_t vms_json_count(vms_json array_or_object) {
    // size() stops counting at 2^24, so walk.
    size_t count = 0;
    for (struct vms_json_walk walk = vms_json_members(array_or_object); vms_json_next(&walk);)
        count++;
    return count;
}

vms_span vms_json_text(vms_json value) {
    std::string_view text;
    return get(value, text) ? vms_span{text.data(), text.size()} : vms_span{"", 0};
}

int64_t vms_json_int(vms_json value) {
    int64_t number = 0;
    return get(value, number) ? number : VMS_ABSENT;
}

double vms_json_double(vms_json value) {
    double number = 0;
    return get(value, number) ? number : NAN;
}

bool vms_json_is_true(vms_json value) {
    bool truth = false;
    return get(value, truth) && truth;
}

struct vms_json_walk vms_json_members(vms_json array_or_object) {
    struct vms_json_walk walk = {};
    walk.key = vms_span{"", 0};
    dom::array items;
    dom::object members;
    if (get(array_or_object, items)) {
        walk.next = recast<vms_json>(items.begin());
        walk.end = recast<vms_json>(items.end());
    } else if (get(array_or_object, members)) {
        walk.next = recast<vms_json>(members.begin());
        walk.end = recast<vms_json>(members.end());
        walk.in_object = true;
    }
    return walk;
}

bool vms_json_next(struct vms_json_walk *walk) {
    if (walk->next.index == walk->end.index)
        return false;
    if (walk->in_object) {
        auto member = recast<dom::object::iterator>(walk->next);
        std::string_view key = member.key();
        walk->key = vms_span{key.data(), key.size()};
        walk->value = recast<vms_json>(member.value());
        walk->next = recast<vms_json>(++member);
    } else {
        auto item = recast<dom::array::iterator>(walk->next);
        walk->value = recast<vms_json>(*item);
        walk->next = recast<vms_json>(++item);
    }
    return true;
}
