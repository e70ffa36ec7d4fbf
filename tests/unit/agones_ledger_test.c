#include "tests/unit/test.h"

#include "server/host/agones_ledger.h"

static void see(AgonesLedger *ledger, const char *state, const char *last_allocated)
{
    json_t *game_server = json_pack("{s{ss} s{s{ss}}}", "status", "state", state, "object_meta", "annotations",
                                    "agones.dev/last-allocated", last_allocated);
    agones_ledger_see(ledger, game_server);
    json_decref(game_server);
}

TEST(allocate_is_said_even_if_it_seems_so_already_and_again_if_it_is_undone)
{
    AgonesLedger ledger;
    agones_ledger_init(&ledger);
    see(&ledger, "Allocated", "noon");
    agones_ledger_want_state(&ledger, AGONES_ALLOCATED);
    ck_assert_str_eq(agones_ledger_state_call(&ledger, 0.0), "/allocate");
    agones_ledger_state_acknowledged(&ledger, ledger.wish, 0.0);
    ck_assert_ptr_null(agones_ledger_state_call(&ledger, 100.0));
    see(&ledger, "Ready", "noon");
    ck_assert_str_eq(agones_ledger_state_call(&ledger, 100.0), "/allocate");
    agones_ledger_release(&ledger);
}

TEST(being_chosen_again_counts_as_an_allocation_and_ends_a_wish_to_be_ready)
{
    AgonesLedger ledger;
    agones_ledger_init(&ledger);
    see(&ledger, "Allocated", "noon");
    agones_ledger_want_state(&ledger, AGONES_READY);
    see(&ledger, "Allocated", "noon");
    ck_assert_uint_eq(ledger.allocations, 1);
    ck_assert_str_eq(agones_ledger_state_call(&ledger, 0.0), "/ready");
    see(&ledger, "Allocated", "one o'clock");
    ck_assert_uint_eq(ledger.allocations, 2);
    ck_assert_ptr_null(agones_ledger_state_call(&ledger, 100.0));
    agones_ledger_release(&ledger);
}
