#include "tests/unit/test.h"

#include "ai/catalog.h"
#include "config/tree_file.h"

/* A tree is loaded from XML, and then each AlwaysSuccess named like "a=RRS" becomes a stub that gives those results. */
enum { MAX_STUBS = 64 };

typedef struct {
    const char *label;
    uint32_t position;
    bool is_running;
} Stub;

typedef struct {
    Arena arena;
    Names states;
    Task *root;
    World *world;
    Mind mind;
    Stub stubs[MAX_STUBS];
    uint32_t stub_count;
    char trace[4096];
} Bench;

static void note(const TaskCall *call, const char *event)
{
    Bench *bench = (Bench *)((char *)call->mind - offsetof(Bench, mind));
    size_t used = strlen(bench->trace);
    snprintf(bench->trace + used, sizeof bench->trace - used, "%c%s ", ((const Stub *)call->ports)->label[0], event);
}

static TaskStatus stub_advance(const TaskCall *call)
{
    Stub *stub = (Stub *)call->ports;
    const char *results = stub->label + 2;
    char result[] = {results[stub->position++ % strlen(results)], '\0'};
    note(call, result);
    stub->is_running = result[0] == 'R';
    return result[0] == 'R' ? TASK_RUNNING : result[0] == 'S' ? TASK_SUCCESS : TASK_FAILURE;
}

static TaskStatus stub_start(const TaskCall *call)
{
    EXPECT(!((const Stub *)call->ports)->is_running, "a running task was started again");
    return stub_advance(call);
}

static TaskStatus stub_tick(const TaskCall *call)
{
    EXPECT(((const Stub *)call->ports)->is_running, "a task was ticked without a start");
    return stub_advance(call);
}

static void stub_halt(const TaskCall *call)
{
    EXPECT(((const Stub *)call->ports)->is_running, "an idle task was halted");
    ((Stub *)call->ports)->is_running = false;
    note(call, "!");
}

static const TaskType STUB = {.name = "Stub", .start = stub_start, .tick = stub_tick, .halt = stub_halt};

static void install_stubs(Bench *bench, Task *task)
{
    if (task->type == catalog_find("AlwaysSuccess") && strchr(bench->states.items[task->state], '=')) {
        Stub *stub = &bench->stubs[bench->stub_count++];
        stub->label = bench->states.items[task->state];
        task->type = &STUB;
        task->ports = stub;
    }
    for (uint32_t i = 0; i < task->child_count; i++)
        install_stubs(bench, &task->children[i]);
}

static Bench *bench_create(const char *nodes)
{
    char xml[16384];
    snprintf(xml, sizeof xml, "<root><BehaviorTree>%s</BehaviorTree></root>", nodes);
    Bench *bench = memory_alloc(1, sizeof *bench);
    Diagnostics diagnostics = {0};
    bench->root = tree_file_read("t.xml", bytes_of(xml), &bench->arena, &bench->states, &(Bindings){0}, &diagnostics);
    EXPECT(bench->root, "%s", diagnostics.lines.items[0]);
    install_stubs(bench, bench->root);

    bench->world = arena_alloc(&bench->arena, 1, sizeof(World));
    bench->world->def.tick_rate = 10;
    bench->mind = (Mind){.world = bench->world, .memory = arena_alloc(&bench->arena, task_lay_out(bench->root), 1)};
    return bench;
}

static void bench_destroy(Bench *bench)
{
    free(bench->states.items);
    arena_release(&bench->arena);
    free(bench);
}

static TaskStatus bench_step(Bench *bench)
{
    TaskStatus status = task_tick(bench->root, &bench->mind);
    size_t used = strlen(bench->trace);
    snprintf(bench->trace + used, sizeof bench->trace - used, "%c|", "RSF"[status]);
    bench->mind.now++;
    return status;
}

#define DO(label) "<AlwaysSuccess name='" label "'/>"

/* Each step of a trace lists what the stubs gave, with '!' for a halt, and then what the root gave. */
TEST(nodes_behave_as_in_behaviortree_cpp)
{
    static const struct {
        const char *nodes, *trace;
    } CASES[] = {
        {"<Sequence>" DO("a=S") DO("b=RSF") "</Sequence>", "aS bR R|bS S|aS bF F|"},
        {"<Fallback>" DO("a=F") DO("b=RFS") "</Fallback>", "aF bR R|bF F|aF bS S|"},
        {"<ReactiveSequence>" DO("a=SSRF") DO("b=R") "</ReactiveSequence>", "aS bR R|aS bR R|aR b! R|aF F|"},
        {"<ReactiveFallback>" DO("a=FFS") DO("b=R") "</ReactiveFallback>", "aF bR R|aF bR R|aS b! S|"},
        {"<Inverter>" DO("a=RSF") "</Inverter>", "aR R|aS F|aF S|"},
        {"<ForceSuccess>" DO("a=RSF") "</ForceSuccess>", "aR R|aS S|aF S|"},
        {"<Decorator ID='ForceFailure'>" DO("a=RSF") "</Decorator>", "aR R|aS F|aF F|"},
        {"<KeepRunningUntilFailure>" DO("a=RSF") "</KeepRunningUntilFailure>", "aR R|aS R|aF F|"},
        {"<Repeat num_cycles='3'>" DO("a=RSSS") "</Repeat>", "aR R|aS aS R|aS S|"},
        {"<Repeat num_cycles='-1'>" DO("a=SSF") "</Repeat>", "aS R|aS R|aF F|"},
        {"<Repeat num_cycles='0'>" DO("a=F") "</Repeat>", "S|"},
        {"<RetryUntilSuccessful num_attempts='2'>" DO("a=FFS") "</RetryUntilSuccessful>", "aF R|aF F|aS S|"},
        {"<Timeout msec='200'>" DO("a=R") "</Timeout>", "aR R|aR R|a! F|aR R|"},
        {"<Timeout msec='0'>" DO("a=RRS") "</Timeout>", "aR R|aR R|aS S|"},
        {"<Delay delay_msec='200'>" DO("a=RS") "</Delay>", "R|R|aR R|aS S|R|"},
        {"<Sleep msec='150'/>", "R|R|S|R|"},
        {"<Sleep msec='0'/>", "S|"},
        {"<Fallback><AlwaysFailure/><AlwaysSuccess/></Fallback>", "S|"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Bench *bench = bench_create(CASES[i].nodes);
        while (strlen(bench->trace) < strlen(CASES[i].trace))
            bench_step(bench);
        EXPECT(strcmp(bench->trace, CASES[i].trace) == 0, "%s gave %s", CASES[i].nodes, bench->trace);
        bench_destroy(bench);
    }
}

static void append(char *xml, size_t capacity, const char *a, const char *b, const char *c)
{
    size_t used = strlen(xml);
    snprintf(xml + used, capacity - used, "%s%s%s", a, b, c);
}

static void append_random_node(char *xml, size_t capacity, Random *random, int depth)
{
    const TaskType *type = catalog_at(random_below(random, CONTROL_TASKS.count + DECORATOR_TASKS.count));
    if (depth == 0 || random_below(random, 6) == 0) {
        char results[6] = "";
        for (uint32_t i = 0, count = 1 + random_below(random, 5); i < count; i++)
            results[i] = "RRSF"[random_below(random, 4)];
        append(xml, capacity, "<AlwaysSuccess name='x=", results, "'/>");
        return;
    }

    append(xml, capacity, "<", type->name, " ");
    if (type->ports.count > 0)
        append(xml, capacity, type->ports.items[0].name, strstr(type->ports.items[0].name, "msec") ? "='250'" : "='2'",
               "");
    append(xml, capacity, ">", "", "");
    for (uint32_t i = 0, count = type->shape == TASK_CONTROL ? 2 + random_below(random, 2) : 1; i < count; i++)
        append_random_node(xml, capacity, random, type->shape == TASK_CONTROL ? depth - 1 : depth);
    append(xml, capacity, "</", type->name, ">");
}

TEST(in_random_trees_every_start_has_one_finish_or_halt)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        char nodes[16000] = "";
        append_random_node(nodes, sizeof nodes, &random, 3);
        Bench *bench = bench_create(nodes);
        for (int step = 0; step < 40; step++) {
            bench->trace[0] = '\0';
            bool is_running = bench_step(bench) == TASK_RUNNING;
            if (is_running && random_below(&random, 8) == 0) {
                task_halt(bench->root, &bench->mind);
                is_running = false;
            }
            uint32_t running = 0;
            for (uint32_t i = 0; i < bench->stub_count; i++)
                running += bench->stubs[i].is_running;
            EXPECT(running <= is_running, "seed %d: %u leaves run after step %d", (int)seed, running, step);
        }
        bench_destroy(bench);
    }
}
