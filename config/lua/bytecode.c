#include "config/lua/bytecode.h"

#include "world/core/memory.h"

#include <lua.h>
#include <string.h>

_Static_assert(LUA_VERSION_NUM == 504, "this reads the instructions of Lua 5.4");

enum { HEADER_BYTES = 32, TAG_INTEGER = 3, TAG_FLOAT = 19, LINE_IS_ABSOLUTE = -128 };

typedef enum {
    LOAD_CONSTANT = 3,
    SET_UPVALUE = 10,
    GET_UPVALUE_FIELD = 11,
    GET_FIELD = 14,
    SET_UPVALUE_FIELD = 15,
    SET_FIELD = 18,
    GET_METHOD = 20,
    CONCATENATE = 53,
    CALL = 68,
    TAIL_CALL = 69,
} Opcode;

typedef struct {
    uint32_t opcode, a, b, c, bx;
    bool has_constant_c;
    uint32_t line;
} Operation;

typedef struct {
    const char *name;
    bool is_from_outside; /* of the outermost function */
} Upvalue;

typedef struct Prototype {
    Operation *code;
    const char **texts; /* by constant; NULL for one that is not text */
    Upvalue *upvalues;
    struct Prototype *children;
    uint32_t code_count, upvalue_count, child_count;
    uint32_t parameter_count; /* 0 unless it is the outermost */
} Prototype;

typedef struct {
    const uint8_t *next, *end;
    Arena arena;
} Reader;

static const uint8_t *take(Reader *reader, size_t size)
{
    assert(size <= (size_t)(reader->end - reader->next));
    reader->next += size;
    return reader->next - size;
}

/* Seven bits in a byte, the highest first; the last byte has its top bit set. */
static uint32_t take_number(Reader *reader)
{
    uint32_t number = 0;
    for (uint8_t byte = 0; byte < 0x80;) {
        byte = *take(reader, 1);
        number = number << 7 | (byte & 0x7F);
    }
    return number;
}

static const char *take_text(Reader *reader)
{
    uint32_t length = max_u32(take_number(reader), 1) - 1;
    return memcpy(arena_alloc(&reader->arena, length + 1, 1), take(reader, length), length);
}

static void take_code(Reader *reader, Prototype *function)
{
    function->code_count = take_number(reader);
    function->code = arena_alloc(&reader->arena, function->code_count, sizeof(Operation));
    for (uint32_t i = 0; i < function->code_count; i++) {
        uint32_t bits;
        memcpy(&bits, take(reader, sizeof bits), sizeof bits);
        function->code[i] =
            (Operation){bits & 0x7F, bits >> 7 & 0xFF, bits >> 16 & 0xFF, bits >> 24, bits >> 15, bits >> 15 & 1};
    }
}

static void take_constants(Reader *reader, Prototype *function)
{
    uint32_t count = take_number(reader);
    function->texts = arena_alloc(&reader->arena, count, sizeof(const char *));
    for (uint32_t i = 0; i < count; i++) {
        uint8_t tag = *take(reader, 1);
        if ((tag & 0x0F) == LUA_TSTRING)
            function->texts[i] = take_text(reader);
        else if (tag == TAG_INTEGER || tag == TAG_FLOAT)
            take(reader, tag == TAG_INTEGER ? sizeof(lua_Integer) : sizeof(lua_Number));
    }
}

/* Each instruction has its distance in lines from the last, or else a mark that it is next in a list of lines. */
static void take_debug_information(Reader *reader, Prototype *function, uint32_t line)
{
    uint32_t count = take_number(reader);
    assert(count == function->code_count);
    const int8_t *distances = (const int8_t *)take(reader, count);
    take_number(reader);
    for (uint32_t i = 0; i < count; i++) {
        if (distances[i] == LINE_IS_ABSOLUTE) {
            take_number(reader);
            line = take_number(reader);
        } else {
            line = (uint32_t)((int32_t)line + distances[i]);
        }
        function->code[i].line = line;
    }
    for (uint32_t locals = take_number(reader); locals > 0; locals--) {
        take_text(reader);
        take_number(reader);
        take_number(reader);
    }
    count = take_number(reader);
    assert(count == function->upvalue_count);
    for (uint32_t i = 0; i < count; i++)
        function->upvalues[i].name = take_text(reader);
}

static void take_function(Reader *reader, Prototype *function, const Prototype *parent)
{
    take_text(reader);
    uint32_t first_line = take_number(reader);
    take_number(reader);
    uint8_t parameter_count = *take(reader, 3);
    function->parameter_count = parent ? 0 : parameter_count;
    take_code(reader, function);
    take_constants(reader, function);

    function->upvalue_count = take_number(reader);
    function->upvalues = arena_alloc(&reader->arena, function->upvalue_count, sizeof(Upvalue));
    for (uint32_t i = 0; i < function->upvalue_count; i++) {
        const uint8_t *bytes = take(reader, 3);
        bool is_local_of_parent = bytes[0];
        function->upvalues[i].is_from_outside =
            !parent || (!is_local_of_parent && parent->upvalues[bytes[1]].is_from_outside);
    }

    function->child_count = take_number(reader);
    function->children = arena_alloc(&reader->arena, function->child_count, sizeof(Prototype));
    for (uint32_t i = 0; i < function->child_count; i++)
        take_function(reader, &function->children[i], function);
    take_debug_information(reader, function, first_line);
}

typedef struct {
    void (*report)(const NameUse *use, void *context);
    void *context;
} Scan;

static bool holds_globals(const Prototype *function, uint32_t upvalue)
{
    return strcmp(function->upvalues[upvalue].name, "_ENV") == 0;
}

/* A function's first argument is made in the register after its own, of one text or a choice of them. */
static void scan_call(const Scan *scan, const Prototype *function, const Operation *fetch)
{
    const Operation *end = function->code + function->code_count, *call = fetch + 1;
    for (; call < end && !((call->opcode == CALL || call->opcode == TAIL_CALL) && call->a == fetch->a); call++) {
        bool is_worked_out = (call->opcode == CALL || call->opcode == CONCATENATE) && call->a == fetch->a + 1;
        bool is_overwritten =
            (call->opcode == GET_UPVALUE_FIELD || call->opcode == LOAD_CONSTANT) && call->a <= fetch->a;
        if (is_worked_out || is_overwritten)
            return;
    }
    for (const Operation *load = fetch + 1; call < end && load < call; load++) {
        if (load->opcode == LOAD_CONSTANT && load->a == fetch->a + 1 && function->texts[load->bx])
            scan->report(&(NameUse){USE_CALLS_API, load->line, function->texts[fetch->c], function->texts[load->bx]},
                         scan->context);
    }
}

static bool fetches_api(const Prototype *function, const Operation *operation)
{
    return operation->opcode == GET_UPVALUE_FIELD && holds_globals(function, operation->b) &&
           strcmp(function->texts[operation->c], "npcd") == 0;
}

/* Parameters are the first registers. */
static uint32_t parameter_of(const Prototype *function, const Operation *operation)
{
    uint32_t owner = operation->opcode == SET_FIELD ? operation->a : operation->b;
    bool is_register =
        operation->opcode == SET_FIELD || operation->opcode == GET_FIELD || operation->opcode == GET_METHOD;
    return is_register && owner < function->parameter_count ? owner + 1 : 0;
}

static void scan_function(const Scan *scan, const Prototype *function)
{
    for (const Operation *at = function->code; at < function->code + function->code_count; at++) {
        NameUse use = {.line = at->line, .parameter = parameter_of(function, at)};
        if (at->opcode == SET_UPVALUE && function->upvalues[at->b].is_from_outside) {
            use.kind = USE_SETS_CAPTURED;
            use.name = function->upvalues[at->b].name;
        } else if (at->opcode == GET_FIELD && at > function->code && fetches_api(function, at - 1)) {
            scan_call(scan, function, at);
            use.kind = USE_NAMES_API;
            use.name = function->texts[at->c];
        } else if (at->opcode == GET_METHOD && at->has_constant_c) {
            use.kind = USE_READS_FIELD;
            use.name = function->texts[at->c];
        } else if (at->opcode == GET_FIELD || at->opcode == GET_UPVALUE_FIELD) {
            use.kind = at->opcode != GET_FIELD && holds_globals(function, at->b) ? USE_READS_GLOBAL : USE_READS_FIELD;
            use.name = function->texts[at->c];
        } else if (at->opcode == SET_FIELD || at->opcode == SET_UPVALUE_FIELD) {
            use.kind = at->opcode != SET_FIELD && holds_globals(function, at->a) ? USE_SETS_GLOBAL : USE_SETS_FIELD;
            use.name = function->texts[at->b];
        }
        if (use.name)
            scan->report(&use, scan->context);
    }
    for (uint32_t i = 0; i < function->child_count; i++)
        scan_function(scan, &function->children[i]);
}

void bytecode_scan(Bytes dump, void (*report)(const NameUse *use, void *context), void *context)
{
    Reader reader = {dump.data, dump.data + dump.size};
    Prototype function;
    take(&reader, HEADER_BYTES);
    take_function(&reader, &function, NULL);
    assert(reader.next == reader.end);
    scan_function(&(Scan){report, context}, &function);
    arena_release(&reader.arena);
}
