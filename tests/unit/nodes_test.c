/* The nodes that BehaviorTree.CPP defines. */
#include "tests/unit/dry_run.h"

typedef struct {
    const char *nodes, *trace;
} Case;

static void expect_traces(const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        DryRun *run = dry_run_create(NULL, cases[i].nodes);
        for (const char *c = cases[i].trace; *c; c++) {
            if (*c == '|')
                dry_run_step(run);
        }
        EXPECT(strcmp(run->trace, cases[i].trace) == 0, "%s gave %s", cases[i].nodes, run->trace);
        dry_run_destroy(run);
    }
}

#define A(results) STUB("a", results)
#define B(results) STUB("b", results)
#define C(results) STUB("c", results)
#define SKIP "<AlwaysSuccess _skipIf='true'/>"
#define ONCE(code) "<RunOnce>" SCRIPT(code) "</RunOnce>"

TEST(sequences_and_fallbacks_go_through_their_children)
{
    static const Case CASES[] = {
        {"<Sequence>" A("S") B("RSF") "</Sequence>", "aS bR R|bS S|aS bF F|"},
        {"<Fallback>" A("F") B("RFS") "</Fallback>", "aF bR R|bF F|aF bS S|"},
        {"<Sequence>" SKIP SKIP "</Sequence>", "K|"},
        {"<Fallback>" SKIP A("RF") SKIP "</Fallback>", "aR R|aF F|"},
        {"<AsyncSequence>" A("S") SKIP B("RS") C("S") "</AsyncSequence>", "aS R|bR R|bS cS S|"},
        {"<AsyncFallback>" A("F") B("F") "</AsyncFallback>", "aF R|bF F|"},
        {"<SequenceWithMemory>" A("S") B("FS") "</SequenceWithMemory>", "aS R|bF F|bS S|aS R|"},
        {"<SequenceStar>" A("S") B("FS") "</SequenceStar>", "aS R|bF F|bS S|"},
        {"<ReactiveSequence>" A("SSRF") B("R") "</ReactiveSequence>", "aS bR R|aS bR R|aR b! R|aF F|"},
        {"<ReactiveFallback>" A("FFS") B("R") "</ReactiveFallback>", "aF bR R|aF bR R|aS b! S|"},
        {"<ReactiveFallback>" SKIP "</ReactiveFallback>", "K|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(parallels_count_their_childrens_results)
{
    static const Case CASES[] = {
        {"<Parallel>" A("S") B("RS") "</Parallel>", "aS bR R|bS S|"},
        {"<Parallel>" A("R") B("RF") C("R") "</Parallel>", "aR bR cR R|aR bF a! c! F|"},
        {"<Parallel success_count='1' failure_count='-1'>" A("F") B("RS") C("R") "</Parallel>", "aF bR cR R|bS c! S|"},
        {"<Parallel success_threshold='1'>" A("R") B("S") "</Parallel>", "aR bS a! S|"},
        {"<Parallel>" SKIP SKIP "</Parallel>", "S|"},
        {"<Parallel success_count='2'>" SKIP SKIP "</Parallel>", "K|"},
        {"<ParallelAll>" A("F") B("RS") "</ParallelAll>", "aF bR R|bS F|"},
        {"<ParallelAll max_failures='2'>" A("F") B("S") "</ParallelAll>", "aF bS S|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(branches_are_chosen_by_answers_values_and_failures)
{
    static const Case CASES[] = {
        {"<IfThenElse>" A("RSF") B("RS") C("F") "</IfThenElse>", "aR R|aS bR R|bS S|aF cF F|"},
        {"<IfThenElse>" A("F") B("S") "</IfThenElse>", "aF F|"},
        {"<IfThenElse>" SKIP B("S") "</IfThenElse>", "F|"},
        {"<WhileDoElse>" A("SRF") B("R") C("R") "</WhileDoElse>", "aS bR R|aR R|aF b! cR R|"},
        {"<Switch2 variable='{x}' case_1='1' case_2='b'>" A("S") B("S") C("S") "</Switch2>", "cS S|"},
        {"<ReactiveSequence>" ONCE("x := 0.0") SCRIPT("x += 1") "<Switch2 variable='{x}' case_1='1' case_2='2.0'>" A(
             "R") B("R") C("S") "</Switch2></ReactiveSequence>",
         "aR R|a! bR R|b! cS S|"},
        {"<TryCatch>" A("S") B("SF") C("RS") "</TryCatch>", "aS bS S|aS bF cR R|cS F|"},
        {"<ReactiveSequence>" A("SF") "<TryCatch catch_on_halt='true'>" B("R") C("R") "</TryCatch></ReactiveSequence>",
         "aS bR R|aF b! cR c! F|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(decorators_change_results_and_repeat)
{
    static const Case CASES[] = {
        {"<Inverter>" A("RSF") "</Inverter>", "aR R|aS F|aF S|"},
        {"<Inverter>" SKIP "</Inverter>", "K|"},
        {"<ForceSuccess>" A("RSF") "</ForceSuccess>", "aR R|aS S|aF S|"},
        {"<Decorator ID='ForceFailure'>" A("RSF") "</Decorator>", "aR R|aS F|aF F|"},
        {"<KeepRunningUntilFailure>" A("RSF") "</KeepRunningUntilFailure>", "aR R|aS R|aF F|"},
        {"<Repeat num_cycles='3'>" A("RSSS") "</Repeat>", "aR R|aS aS R|aS S|"},
        {"<Repeat num_cycles='-1'>" A("SSF") "</Repeat>", "aS R|aS R|aF F|"},
        {"<Repeat num_cycles='0'>" A("F") "</Repeat>", "S|"},
        {"<RetryUntilSuccessful num_attempts='2'>" A("FFS") "</RetryUntilSuccessful>", "aF R|aF F|aS S|"},
        {"<Sequence>" SCRIPT("n := 5") "<RetryUntilSuccessful num_attempts='{n}'>"
                                       "<Stub name='a' results='F' _post='n = 1'/></RetryUntilSuccessful></Sequence>",
         "aF F|"},
        {"<RunOnce>" A("RF") "</RunOnce>", "aR R|aF F|K|"},
        {"<RunOnce then_skip='false'>" A("FS") "</RunOnce>", "aF F|F|"},
        {"<Precondition if='1 > 2' else='SKIPPED'>" A("S") "</Precondition>", "K|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(timers_count_simulation_time)
{
    static const Case CASES[] = {
        {"<Timeout msec='200'>" A("R") "</Timeout>", "aR R|aR R|a! F|aR R|"},
        {"<Timeout msec='0'>" A("RRS") "</Timeout>", "aR R|aR R|aS S|"},
        {"<Delay delay_msec='0.2s'>" A("RS") "</Delay>", "R|R|aR R|aS S|R|"},
        {"<Sleep msec='150'/>", "R|R|S|R|"},
        {"<Sleep msec='0'/>", "S|"},
        {"<Sequence>" SCRIPT("t := 100") "<Sleep msec='{t * 2}'/></Sequence>", "R|R|S|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(loops_take_each_item_and_use_up_a_shared_list)
{
    static const Case CASES[] = {
        {"<LoopInt queue='1;2' value='{i}'><Stub name='a' _skipIf='i == 1'/></LoopInt>", "R|aS R|S|R|aS R|"},
        {"<LoopBool queue='true;0' value='{b}' if_empty='FAILURE'><Stub name='a' _skipIf='!b'/></LoopBool>",
         "aS R|R|F|"},
        {"<LoopDouble queue='0.5;1.5' value='{x}'>" CONDITION("x < 1") "</LoopDouble>", "R|F|"},
        {"<Sequence>" ONCE("q := 'p;q'") "<LoopString queue='{q}' value='{s}'>"
                                         "<Stub name='a' results='RS' _skipIf=\"s != 'q'\"/></LoopString></Sequence>",
         "R|aR R|aS R|S|S|"},
        {"<LoopInt queue='{never_set}' value='{i}'>" A("S") "</LoopInt>", "S|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(keys_are_set_unset_and_seen_to_be_written)
{
    static const Case CASES[] = {
        {"<Sequence><SetBlackboard output_key='x' value='7'/>" CONDITION(
             "x .. '' == '7' && x + '1' == '71'") "</Sequence>",
         "S|"},
        {"<Sequence>" SCRIPT("x := 1") "<SetBlackboard output_key='x' value='7'/>" CONDITION(
             "x + 1 == 8") "</Sequence>",
         "S|"},
        {"<Sequence>" SCRIPT("x := 1; y := 'a'") "<SetBlackboard output_key='x' value='{y}'/>" CONDITION(
             "x == 'a'") "</Sequence>",
         "S|"},
        {"<Sequence>" SCRIPT("x := 1") "<UnsetBlackboard key='x'/>" SCRIPT("x := 'text'") "</Sequence>", "S|F|"},
        {"<Sequence>" ONCE("x := 1") "<WasEntryUpdated entry='{x}'/></Sequence>", "S|F|"},
        {"<Sequence>" SCRIPT("x := 1") "<WasEntryUpdated entry='x'/></Sequence>", "S|S|"},
        {"<Sequence>" ONCE("x := 1") "<SkipUnlessUpdated entry='{x}'>" A("RS") "</SkipUnlessUpdated></Sequence>",
         "aR R|aS S|K|"},
        {"<Sequence>" ONCE("x := 1") "<WaitValueUpdate entry='{x}'>" A("S") "</WaitValueUpdate></Sequence>",
         "aS S|R|R|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(hooks_run_before_and_after_a_node)
{
    static const Case CASES[] = {
        {"<Stub name='a' _failureIf='1' _successIf='1'/>", "F|"},
        {"<Stub name='a' _successIf='1' _skipIf='1'/>", "S|"},
        {"<Stub name='a' _while='0'/>", "K|"},
        {"<Sequence><Stub name='a' _successIf='1' _onSuccess='x := 1' _post='x *= 3'/>" CONDITION(
             "x == 3") "</Sequence>",
         "S|"},
        {"<Fallback><Stub name='a' results='F' _onSuccess='x := 1' _onFailure='x := 2'/>" CONDITION(
             "x == 2") "</Fallback>",
         "aF S|"},
        {"<Stub name='a' _skipIf=''/>", "aS S|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(when_a_flag_flips_mid_action_only_while_halts_it_and_post_never_runs_on_a_skip)
{
    static const Case CASES[] = {
        {"<Precondition if='flag'><Stub name='a' results='RRS' _post='posts += 1'/></Precondition>", "aR R|aS S|F|"},
        {"<Stub name='a' results='RRS' _skipIf='!flag' _post='posts += 1'/>", "aR R|aS S|K|"},
        {"<Stub name='a' results='RRS' _while='flag' _post='posts += 1' _onHalted='halts += 1'/>", "a! K|K|K|"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        DryRun *run = dry_run_create("blackboard: {flag: {type: bool, initial: true}, posts: integer, halts: integer}",
                                     CASES[i].nodes);
        dry_run_expect(run, "aR R|");
        dry_run_set(run, "flag", value_integer(false));
        dry_run_expect(run, CASES[i].trace);

        bool is_while = strstr(CASES[i].nodes, "_while");
        TextBuffer buffer;
        ck_assert_str_eq(dry_run_get(run, "posts", &buffer), is_while ? "0" : "1");
        ck_assert_str_eq(dry_run_get(run, "halts", &buffer), is_while ? "1" : "0");
        dry_run_destroy(run);
    }
}

#define FILE_OF(main, inner, rest)                                                                     \
    "<root main_tree_to_execute='M'><BehaviorTree ID='M'><Sequence>" main "</Sequence></BehaviorTree>" \
    "<BehaviorTree ID='T'>" inner "</BehaviorTree>" rest "</root>"
#define MODEL "<TreeNodesModel><SubTree ID='T'><input_port name='n' default='{x}'/></SubTree></TreeNodesModel>"

TEST(a_subtree_has_keys_of_its_own_and_reaches_others_through_its_ports)
{
    static const Case CASES[] = {
        {FILE_OF(SCRIPT("x := 1") "<SubTree ID='T'/>" CONDITION("x == 1"), SCRIPT("x := 2"), ""), "S|"},
        {FILE_OF("<SubTree ID='T' n='{x}'/>" CONDITION("x == 2"), SCRIPT("n := 2"), ""), "S|"},
        {FILE_OF("<SubTree ID='T' x='{=}'/>" CONDITION("x == 2"), SCRIPT("x := 2"), ""), "S|"},
        {FILE_OF("<SubTree ID='T'/>" CONDITION("x == 2"), SCRIPT("@x := 2"), ""), "S|"},
        {FILE_OF(SCRIPT("_p := 0") "<SubTree ID='T' _autoremap='true'/>" CONDITION("x == 2 && _p == 0"),
                 SCRIPT("x := 2; _p := 1"), ""),
         "S|"},
        {FILE_OF("<SubTreePlus ID='T' __autoremap='1'/>" CONDITION("x == 2"), SCRIPT("x := 2"), ""), "S|"},
        {FILE_OF("<SubTree ID='T' n='0'/>", CONDITION("(n += 1) < 3"), ""), "S|S|F|"},
        {FILE_OF("<SubTree ID='T'/>" CONDITION("x == 2"), SCRIPT("n := 2"), MODEL), "S|"},
        {FILE_OF("<T/><T/>", A("SF"), ""), "aS aS S|aF F|"},
    };
    expect_traces(CASES, COUNT_OF(CASES));
}

TEST(the_literal_of_a_subtree_counts_as_one_write)
{
    DryRun *run = dry_run_create(NULL, "<root main_tree_to_execute='M'><BehaviorTree ID='M'><SubTree ID='A' b='0'/>"
                                       "</BehaviorTree><BehaviorTree ID='A'><Fallback><WasEntryUpdated entry='b'/>"
                                       "<WasEntryUpdated entry='unset'/></Fallback></BehaviorTree></root>");
    dry_run_expect(run, "S|F|F|");
    dry_run_destroy(run);
}
