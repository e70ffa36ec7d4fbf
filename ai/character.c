#include "ai/character.h"

#include <string.h>

const char *const INTENT_TYPE_NAMES[] = {"bool",   "integer",  "number", "text", "choice",
                                         "entity", "position", "place",  NULL};

const IntentDef *character_find_intent(const Character *character, const char *name)
{
    for (uint32_t i = 0; character && i < character->intent_count; i++) {
        if (strcmp(character->intents[i].name, name) == 0)
            return &character->intents[i];
    }
    return NULL;
}

Value intent_type_blank(IntentType type)
{
    switch (type) {
    case INTENT_BOOL:
    case INTENT_INTEGER:
        return value_integer(0);
    case INTENT_NUMBER:
        return value_real(0.0);
    case INTENT_TEXT:
    case INTENT_CHOICE:
        return value_text("");
    case INTENT_ENTITY:
        return value_entity(NOBODY);
    default:
        return value_position(NOWHERE);
    }
}
