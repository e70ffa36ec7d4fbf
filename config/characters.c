#include "config/sections.h"

void characters_read(const Loader *loader)
{
    (void)loader;
}
