/* What a script cannot do, and what it gets in place of that which would differ from run to run. */
#include "ai/lua/pattern.h"
#include "tests/unit/scripted.h"

#include <lualib.h>

#define TOO_LONG "s.lua:2: Try: it took over 100000 instructions"
#define READ_ONLY "read-only"

TEST(tables_are_walked_in_the_order_of_their_keys)
{
    const char *table = "local t = {z = 1, a = 1, ab = 1, [2] = 1, [-1] = 1, [1.5] = 1, [true] = 1, m = 1}";
    EXPECT_GIVES(table, "local s = '' for k in pairs(t) do s = s .. tostring(k) .. ' ' end return s",
                 "true -1 1.5 2 a ab m z ");
    EXPECT_GIVES(table, "local s = '' for k in next, t do s = s .. tostring(k) .. ' ' end return s",
                 "true -1 1.5 2 a ab m z ");
    EXPECT_GIVES("", "local t, n = {a = 1, b = 1, c = 1}, 0 for k in pairs(t) do t.b = nil n = n + 1 end return n",
                 "2");
    EXPECT_GIVES("", "return next({[me] = 1}) == me and next({}) == nil", "true");
}

TEST(keys_that_have_no_order_cannot_be_walked)
{
    EXPECT_FAULT("", "for _ in pairs({[{}] = 1}) do end", "s.lua:2: Try: this table has a key that is a table");
    EXPECT_FAULT("", "return next({[body] = 1})", "no order");
}

TEST(a_sort_keeps_the_order_of_equals)
{
    EXPECT_GIVES("",
                 "local t = {} for i = 1, 500 do t[i] = i end table.sort(t, function(a, b) return a % 3 < b % 3 end) "
                 "for i = 2, 500 do assert(t[i] % 3 > t[i - 1] % 3 or t[i] == t[i - 1] + 3) end return t[1]",
                 "3");
    EXPECT_GIVES("", "local t = {5, 1, 4, 2, 3} table.sort(t) return table.concat(t, ',')", "1,2,3,4,5");
}

TEST(the_table_library_does_what_luas_does)
{
    EXPECT_GIVES("",
                 "local t = {1, 2} table.insert(t, 3) table.insert(t, 1, 0) local gone = table.remove(t, 2) "
                 "table.move(t, 1, 3, 2) return gone .. table.concat(t) .. table.pack(table.unpack(t, 2)).n .. "
                 "tostring(table.remove({})) .. table.remove(t) .. #t",
                 "100233nil33");
}

TEST(no_text_has_an_address_in_it)
{
    EXPECT_GIVES("", "return tostring({}) .. tostring(body) .. string.format(' %s %5s %% %s', {}, pairs, me)",
                 "tablefunction table function % entity 1");
    EXPECT_FAULT("", "return ('%-20p'):format({})", "s.lua:2: Try: %p gives an address");
    EXPECT_FAULT("", "error({})", "it raised a table");
}

TEST(maths_is_close_to_libms_without_calling_it)
{
    char body[400];
    for (int i = -20; i <= 20; i += 3) {
        double x = i * 0.37, unit = i / 20.0;
        snprintf(body, sizeof body,
                 "local x, u, a = %a, %a, math.abs return a(math.sin(x) - %a) + a(math.cos(x) - %a) + "
                 "a(math.atan(x, -u + 0.1) - %a) + a(math.asin(u) - %a) + a(math.acos(u) - %a) + "
                 "a(math.log(math.exp(x)) - x) + a(math.pow(2, u) - %a) < 1e-13",
                 x, unit, sin(x), cos(x), atan2(x, -unit + 0.1), asin(unit), acos(unit), pow(2, unit));
        EXPECT_GIVES("", body, "true");
    }
    EXPECT_GIVES("", "return math.pow(3, 4) .. ' ' .. math.cos(0) .. ' ' .. math.log(0)", "81.0 1.0 -inf");
}

TEST(whole_logarithms_and_powers_are_exact)
{
    EXPECT_GIVES("", "for n = -3, 22 do assert(math.log(10 ^ n, 10) == n, n) end return math.log(1 << 29, 2) == 29",
                 "true");
    EXPECT_GIVES("", "for n = 1, 999 do assert((n * n) ^ 0.5 == n, n) end return (-1) ^ 2001 .. ' ' .. (-2) ^ 2000",
                 "-1.0 inf");
}

TEST(a_power_is_npcds_own_even_of_constants)
{
    EXPECT_GIVES(
        "", "for n = 1, 999 do assert(n ^ 1.7 == math.pow(n, 1.7), n) end return 77.7 ^ 9.3 == math.pow(77.7, 9.3)",
        "true");
    EXPECT_GIVES("", "return table.concat({-2^2, 2^3^2, 2^-1*4, '2'^'3', 2^#'abc', -#{1}+1, #'ab'..#{}}, ' ')",
                 "-4.0 512.0 2.0 8.0 8.0 0 20");
    EXPECT_FAULT("", "return me.flag ^ 2", "s.lua:2: Try: attempt to perform arithmetic on a boolean value");
    EXPECT_FAULT("", "return (not me.flag) ^ 2", "s.lua:2: Try: attempt to perform arithmetic on a boolean value");
    EXPECT_FAULT("", "return 2 ^ {}", "s.lua:2: Try: attempt to perform arithmetic on a table value");
    EXPECT_FAULT("", "setmetatable({}, {__pow = body})", "cannot have __pow");
}

TEST(a_length_depends_only_on_the_items_and_not_on_how_the_table_grew)
{
    const char *top = "local function grown() local t = {} t[1], t[2], t[8] = 1, 1, 1 return t end "
                      "local function written() return {1, 1, nil, nil, nil, nil, nil, 1} end local kept = written()";
    EXPECT_GIVES(top,
                 "return#grown() .. #written() .. #kept .. rawlen(written()) .. select('#', table.unpack(written()))",
                 "22222");
    EXPECT_GIVES("", "local t = {} for n = 0, 300 do assert(#t == n) t[n + 1] = n end return #t", "301");
    EXPECT_GIVES("", "return #setmetatable({1}, {__len = function() return 'own' end})", "own");
    EXPECT_FAULT("", "return #({}).items", "s.lua:2: Try: attempt to get length of a nil value");
}

TEST(texts_comments_and_syntax_errors_have_operators_as_they_were_written)
{
    EXPECT_GIVES(
        "-- it's #1",
        "--[==[ ]] ' ]==] return '#\\'^' .. \"'#\\\\\" .. [=[#]]^]=] .. ({[ [[#]] ] = 'x'})['#'] .. #{1, nil, nil, 1}",
        "#'^'#\\#]]^x1");
    EXPECT_CONTAINS(scripted_complaints("", "local n = #'a' ^ 2\nlocal # = 1", NULL),
                    "s.lua:2:1: <name> expected near '#'");
}

TEST(random_numbers_come_of_the_seed_the_entity_and_the_tick)
{
    const char *world = "blackboard: {n: integer}\narchetypes: {a: {brain: tree.xml, think_rate: 30}}\n"
                        "spawns: [{archetype: a, count: 2}]\n";
    const char *lua = "npcd.action('Roll', {start = function(me) me.n = math.random(1 << 40) return true end})";
    char reseeded[400];
    snprintf(reseeded, sizeof reseeded, "%ssettings: {seed: 2}", world);
    Scene *scenes[] = {scripted_create(world, lua, TREE("<Roll/>")), scripted_create(world, lua, TREE("<Roll/>")),
                       scripted_create(reseeded, lua, TREE("<Roll/>"))};
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        scene_run(scenes[i], 1);
    double first = scripted_number(scenes[0], 0, "n");
    ck_assert(scripted_number(scenes[1], 0, "n") == first);
    ck_assert(scripted_number(scenes[2], 0, "n") != first && scripted_number(scenes[0], 1, "n") != first);
    scene_run(scenes[0], 1);
    ck_assert(scripted_number(scenes[0], 0, "n") != first);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        scene_destroy(scenes[i]);
    EXPECT_CONTAINS(scripted_complaints("", "math.random()", NULL), "s.lua:1:1: there are no random numbers");
}

TEST(nothing_that_loading_made_can_be_written)
{
    static const char *const WRITES[] = {
        "fresh = 1",
        "kept = 2",
        "_G.kept = nil",
        "t.x = 2",
        "t.inner.list[1] = 2",
        "rawset(t, 'y', 1)",
        "table.insert(t.inner.list, 1)",
        "table.remove(t.inner.list)",
        "table.sort(t.inner.list)",
        "table.move({1}, 1, 1, 1, t)",
        "setmetatable(t, {})",
        "getmetatable(object).__index = nil",
        "getmetatable(setmetatable({}, Class)).z = 1",
        "object.fresh = 1",
        "math.pi = 3",
        "string.rep = nil",
        "npcd.time = nil",
        "npcd.constants.x = 1",
        "get().x = 1",
        "rawget(t, 'inner').x = 1",
        "select(2, next(t)).x = 1",
        "for _, v in pairs(t) do v.x = 1 end",
        "return spy.anything",
    };
    const char *top =
        "kept = 1 local t = {x = 1, inner = {list = {2, 1}}} local Class = {} Class.__index = Class "
        "local object = setmetatable({}, Class) local get do local own = {} get = function() return own end "
        "end local spy = setmetatable({}, {__index = function(self, k) rawset(self, k, 1) end})";
    for (size_t i = 0; i < COUNT_OF(WRITES); i++) {
        const char *fault = scripted_try(top, WRITES[i]);
        EXPECT(strncmp(fault, "s.lua:", 6) == 0 && strstr(fault, READ_ONLY), "%s gave %s", WRITES[i], fault);
    }
    EXPECT_FAULT("", "getmetatable('').__index = {}", "s.lua:2: Try: attempt to index a nil value");
    EXPECT_FAULT("", "getmetatable(me).__index = {}", "attempt to index a nil value");
    EXPECT_FAULT("local p = npcd.position(1, 2, 3)", "p.x = 2", "a position cannot be changed");
    EXPECT_CONTAINS(scripted_complaints("", "\nmath.pi = 3", NULL), "s.lua:2:1: cannot set 'pi'");
}

TEST(frozen_tables_read_as_they_did)
{
    const char *top = "local V = {} V.__index = V V.__add = function(a, b) return setmetatable({n = a.n + b.n}, V) end "
                      "function V:twice() return self.n * 2 end local one = setmetatable({n = 1}, V) "
                      "local list, by_table = {4, 5, 6}, {[V] = 'found'} "
                      "local lazy = setmetatable({}, {__index = function(_, k) return k end})";
    EXPECT_GIVES(top, "return (one + one):twice() .. one:twice() .. tostring(getmetatable(one + one) == V)", "42true");
    EXPECT_GIVES(top,
                 "local sum = 0 for _, n in ipairs(list) do sum = sum + n end "
                 "return #list .. rawlen(list) .. sum .. table.concat(list) .. by_table[V] .. lazy.word",
                 "3315456foundword");
}

TEST(assigning_to_a_variable_from_loading_is_refused_as_the_world_loads)
{
    EXPECT_CONTAINS(scripted_complaints("", "local n = 0\nnpcd.every(1, function()\n n = n + 1\nend)", NULL),
                    "s.lua:3:1: this assigns to 'n'");
    EXPECT_CONTAINS(
        scripted_complaints("",
                            "local function counter() local n = 0 return function() return function()\n"
                            "n = 1 end end end\nlocal t = {counter()} npcd.every(1, function() return t end)",
                            NULL),
        "s.lua:2:1: this assigns to 'n'");
    EXPECT_CONTAINS(scripted_complaints("", "npcd.every(1, function() _ENV = {} end)", NULL), "assigns to '_ENV'");
    EXPECT_CONTAINS(
        scripted_complaints("", "local words = ('a b'):gmatch('%a') npcd.every(1, function() words() end)", NULL),
        "an iterator of pairs or gmatch is kept");

    /* What a call itself makes is its own, and so is what only loading uses. */
    EXPECT_GIVES("local loaded = 0 local function note() loaded = loaded + 1 end note()",
                 "local n = loaded local function add() n = n + 1 end add() return n", "2");
}

TEST(there_are_no_files_clock_or_ways_round_the_limits)
{
    static const char *const ABSENT[] = {"io",    "os",      "load",      "loadfile",      "dofile",
                                         "debug", "package", "coroutine", "collectgarbage"};
    for (size_t i = 0; i < COUNT_OF(ABSENT); i++) {
        char body[64], wanted[64];
        snprintf(body, sizeof body, "return %s", ABSENT[i]);
        snprintf(wanted, sizeof wanted, "s.lua:2: Try: there is no '%s'", ABSENT[i]);
        EXPECT_FAULT("", body, wanted);
    }
    EXPECT_GIVES("", "return string.dump or ('').dump or math.randomseed", "nil");
    EXPECT_FAULT("", "require('s')", "require is only for loading");
    EXPECT_CONTAINS(scripted_complaints("", "require('os')", NULL), "no script is called 'os'");
    EXPECT_FAULT("", "setmetatable({}, {__gc = body})", "cannot have __gc");
    EXPECT_FAULT("", "setmetatable({}, {__mode = 'k'})", "cannot have __mode");
    EXPECT_FAULT("", "setmetatable({}, {__close = body})", "cannot have __close");
    EXPECT_CONTAINS(
        scripted_complaints(
            "", "local m = {} local t = setmetatable({}, m) m.__mode = 'v' npcd.every(1, function() return t end)",
            NULL),
        "cannot have __mode");
    EXPECT_CONTAINS(scripted_complaints("", "\x1bLuaT", NULL), "s.lua");
}

TEST(no_script_can_catch_a_limit)
{
    EXPECT_FAULT("", "while true do end", TOO_LONG);
    EXPECT_FAULT("", "while true do pcall(function() while true do end end) end", TOO_LONG);
    EXPECT_FAULT("", "return pcall(function() while true do end end)", TOO_LONG);
    EXPECT_FAULT("", "local function spin() while true do end end return xpcall(spin, spin)", TOO_LONG);
    EXPECT_FAULT("", "return xpcall(error, function() while true do end end)", TOO_LONG);
    EXPECT_FAULT("", "return pcall(string.rep, 'x', 1 << 40)", "s.lua:2: Try: it made a text of over");
    EXPECT_FAULT("",
                 "local m = {} local t = setmetatable({}, m) m.__close = function() while true do end end "
                 "local held <close> = t while true do end",
                 TOO_LONG);
    EXPECT_GIVES("", "return select(2, xpcall(error, function(e) return e .. '!' end, 'oops'))", "oops!");
    EXPECT_GIVES("", "return select(3, pcall(function(a) return a, 2 * a end, 4))", "8");
}

TEST(memory_is_limited_however_it_is_taken)
{
    EXPECT_FAULT("", "local s = 'x' while true do s = s .. s end", "s.lua:2: Try: it made a text of over 16384 bytes");
    EXPECT_FAULT("", "local t, s = {}, ('x'):rep(9000) for i = 1, 1e9 do t[i] = s .. i end",
                 "s.lua:2: Try: it took over 1000000 bytes");
    EXPECT_FAULT("", "local t while true do t = {t} end", "bytes");
    EXPECT_FAULT("", "local t = {} for i = 1, 1e9 do t[i] = i end", TOO_LONG);
    EXPECT_FAULT("", "local s = ('x'):rep(9000) return s:gsub('.+', ('%0'):rep(8000))", "Try: it ");
    EXPECT_FAULT("", "local function f(...) while true do local _ = {...} end end f(('x'):rep(200):byte(1, -1))",
                 "bytes");
}

TEST(loops_inside_the_library_are_counted)
{
    static const char *const LONG[] = {
        "return (''):rep(1 << 60)",
        "return ('a'):rep(40):find(('a*'):rep(40) .. 'b')",
        "return ('a'):rep(40):match(('a-'):rep(40) .. 'b')",
        "return ('a'):rep(40):gsub(('a?'):rep(40) .. ('a'):rep(40) .. 'b', '')",
        "for _ in ('a'):rep(9000):gmatch('.*b') do end",
        "return ('('):rep(9000):find('%b()')",
        "return ('a'):rep(16000):find(('a'):rep(8000) .. 'b', 1, true)",
        "table.move({}, 1, 1 << 60, 2)",
        "table.move({}, math.mininteger, math.maxinteger, 2)",
        "table.concat({}, '', 1, 1 << 60)",
        "table.unpack({}, 1, 1 << 60)",
        "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 1)",
        "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
        "table.sort(setmetatable({}, {__len = function() return 1 << 60 end}))",
        "local t = {} for i = 1, 2000 do t[i] = i end for _ in next, t do end",
    };
    for (size_t i = 0; i < COUNT_OF(LONG); i++) {
        const char *fault = scripted_try("", LONG[i]);
        EXPECT(strstr(fault, TOO_LONG), "%s gave %s", LONG[i], fault);
    }
    EXPECT_GIVES("", "return (('one two'):gsub('(%a+) (%a+)', '%2 %1')) .. ('a.b'):find('.', 1, true)", "two one2");
    EXPECT_FAULT("", "return ('a'):find('[a')", "s.lua:2: Try: malformed pattern");
}

TEST(recursion_is_limited)
{
    EXPECT_FAULT("", "return 1 + body()", "s.lua:2: Try: its calls are nested over");
    EXPECT_FAULT("", "local function f(...) return f(1, ...) end f()", "it passed over 250 values");
    EXPECT_FAULT("", "return setmetatable({}, {__index = function(t, k) return t[k] .. '' end}).x", "s.lua:2: Try: ");
    EXPECT_FAULT("", "local function f() return (('a'):gsub('a', f)) end f()", "s.lua:2: Try: ");
}

TEST(loading_is_limited_too)
{
    EXPECT_CONTAINS(scripted_complaints("", "\nwhile true do end", NULL),
                    "s.lua:2:1: it took over 5000000 instructions");
    EXPECT_CONTAINS(scripted_complaints("", "local t\nwhile true do t = {t} end", NULL), "s.lua:2:1: it took over");
}

static void make_up(Random *random, const char *const *parts, uint32_t part_count, uint32_t most, char *text)
{
    size_t used = 0;
    text[0] = '\0';
    for (uint32_t left = random_below(random, most); left > 0; left--)
        used += (size_t)sprintf(text + used, "%s", parts[random_below(random, part_count)]);
}

static int compare_with_lua(lua_State *lua)
{
    static const char *const LETTERS[] = {"a", "a", "b", "1", " ", "(", ")", "]", "-", "^", "%", "B"};
    static const char *const ITEMS[] = {"a",     "b",   ".", "%a", "%D", "%s", "%p",   "*",      "+",
                                        "-",     "?",   "(", ")",  "()", "%1", "%b()", "%f[%w]", "[a-b]",
                                        "[^]a]", "[%]", "[", "]",  "^",  "$",  "%"};
    Random random = {11};
    uint32_t *matched = sandbox_of(lua)->context;
    luaopen_string(lua);
    for (int round = 0; round < 40000; round++) {
        char subject[32], pattern[64];
        make_up(&random, LETTERS, COUNT_OF(LETTERS), 12, subject);
        make_up(&random, ITEMS, COUNT_OF(ITEMS), 7, pattern);
        uint32_t count = pattern_rehearse(lua, bytes_of(subject), 0, bytes_of(pattern), SEARCH_EVERY);
        lua_getfield(lua, 1, "gsub");
        lua_pushstring(lua, subject);
        lua_pushstring(lua, pattern);
        lua_pushstring(lua, "");
        if (lua_pcall(lua, 3, 2, 0) == LUA_OK)
            EXPECT(lua_tointeger(lua, -1) == count, "'%s' in '%s': %u", pattern, subject, count);
        *matched += count > 0;
        lua_settop(lua, 1);
    }
    return 0;
}

TEST(a_rehearsed_search_finds_what_luas_does)
{
    Sandbox *sandbox = sandbox_create(NULL, 0);
    LuaOutcome outcome;
    uint32_t matched = 0;
    EXPECT(sandbox_run(sandbox, (LuaLimits){UINT32_MAX, UINT32_MAX}, compare_with_lua, &matched, &outcome), "%s",
           outcome.problem.text);
    ck_assert_uint_gt(matched, 5000);
    sandbox_destroy(sandbox);
}
