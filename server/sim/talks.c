#include "server/sim/talks.h"

void talks_create(Sim *sim)
{
    (void)sim;
}

void talks_destroy(Sim *sim)
{
    (void)sim;
}

void talks_list_tables(Sim *sim, TableSet *tables)
{
    (void)sim, (void)tables;
}

void talks_reload(Sim *sim)
{
    (void)sim;
}

void talks_apply(Sim *sim, const Input *input)
{
    (void)sim, (void)input;
}

void talks_step(Sim *sim)
{
    (void)sim;
}
