/*
 * Reading a layer of influence.
 *
 * A layer's number comes from a Binder, as NAME_OF_LAYER. Its value is what the agent's faction knew at the latest
 * refresh, and is right wherever it is asked for: nothing has to be requested first.
 */
#pragma once

#include "ai/mind.h"

/*
 * 0 for NOWHERE, and for a point that is not within NAV_SNAP_REACH of the navmesh.
 *
 * It may be called from any thread that owns the Mind. A cell that nobody has read since the refresh takes a few
 * microseconds, is charged to `influence_budget`, and is noted in the Mind's outbox for later readers. With no outbox
 * the answer is the same, and nothing changes.
 */
float influence_at(const Mind *mind, uint32_t layer, Vec3 point);

/* The same, and quicker, for a place on the agent's own navmesh. */
float influence_on(const Mind *mind, uint32_t layer, NavPoint place);
