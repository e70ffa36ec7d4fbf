#include "tests/support/tower.h"

#include "world/core/memory.h"

#include <stdio.h>

#define TREAD_M 0.5f

enum { STEPS_IN_FLIGHT = 8, BYTES_PER_STOREY = 4096 };

typedef struct {
    char *text;
    size_t used, capacity;
} Obj;

static void add_quad(Obj *obj, const float corners[4][3])
{
    for (int i = 0; i < 4; i++)
        obj->used += (size_t)snprintf(obj->text + obj->used, obj->capacity - obj->used, "v %g %g %g\n",
                                      (double)corners[i][0], (double)corners[i][1], (double)corners[i][2]);
    obj->used += (size_t)snprintf(obj->text + obj->used, obj->capacity - obj->used, "f -4 -3 -2 -1\n");
    assert(obj->used < obj->capacity);
}

static void add_floor(Obj *obj, float y, float x0, float x1, float z0, float z1)
{
    add_quad(obj, (const float[4][3]){{x0, y, z0}, {x0, y, z1}, {x1, y, z1}, {x1, y, z0}});
}

static void add_wall(Obj *obj, float y, float x, float z0, float z1)
{
    add_quad(obj, (const float[4][3]){{x, y, z0}, {x, y, z1}, {x, y + 2.7f, z1}, {x, y + 2.7f, z0}});
}

static void add_stair(Obj *obj, float y)
{
    float rise_m = TOWER_STOREY_M / 2.0f / STEPS_IN_FLIGHT;
    float far_x = 4.0f + STEPS_IN_FLIGHT * TREAD_M;
    for (int i = 0; i < STEPS_IN_FLIGHT; i++) {
        float along = (float)i * TREAD_M;
        float up = (float)(i + 1) * rise_m;
        add_floor(obj, y + up, 4.0f + along, 4.0f + along + TREAD_M, 25.0f, 29.0f);
        add_floor(obj, y + TOWER_STOREY_M / 2.0f + up, far_x - along - TREAD_M, far_x - along, 20.5f, 24.5f);
    }
    add_floor(obj, y + TOWER_STOREY_M / 2.0f, far_x, far_x + 4.0f, 20.5f, 29.0f);
}

char *tower_obj(uint32_t storeys)
{
    Obj obj = {.capacity = (size_t)storeys * BYTES_PER_STOREY};
    obj.text = memory_alloc(obj.capacity, 1);
    for (uint32_t storey = 0; storey < storeys; storey++) {
        float y = (float)storey * TOWER_STOREY_M;
        add_floor(&obj, y, 0.0f, 30.0f, 0.0f, 20.0f);
        add_wall(&obj, y, 15.1f, 0.0f, 8.0f);
        add_wall(&obj, y, 15.1f, 12.0f, 20.0f);
        add_floor(&obj, y, 0.0f, 4.0f, 20.0f, 29.0f);
        if (storey + 1 < storeys)
            add_stair(&obj, y);
    }
    return obj.text;
}
