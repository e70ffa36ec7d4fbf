#include "ai/program.h"

#include <string.h>

void brain_init_memory(const BrainDef *def, const Schema *schema, uint8_t *memory)
{
    if (def->program)
        memcpy(memory, def->program->initial_memory, def->program->memory_bytes);
    if (def->initial_keys)
        memcpy(memory, def->initial_keys, schema->bytes[SCOPE_AGENT]);
    else
        schema_init_board(schema, SCOPE_AGENT, memory);
}
