#include "config/level/fbx.h"

#include "config/level/property.h"

#include <string.h>

#define METRES_PER_CM 0.01

static bool read_number(const struct aiMetadataEntry *entry, double *number)
{
    switch (entry->mType) {
    case AI_BOOL:
        *number = *(const bool *)entry->mData;
        return true;
    case AI_INT32:
        *number = *(const int32_t *)entry->mData;
        return true;
    case AI_UINT64:
        *number = (double)*(const uint64_t *)entry->mData;
        return true;
    case AI_FLOAT:
        *number = (double)*(const float *)entry->mData;
        return true;
    case AI_DOUBLE:
        *number = *(const double *)entry->mData;
        return true;
    default:
        return false;
    }
}

static double setting(const struct aiScene *scene, const char *key, double otherwise)
{
    const struct aiMetadata *settings = scene->mMetaData;
    double value;
    for (uint32_t i = 0; settings && i < settings->mNumProperties; i++) {
        if (strcmp(settings->mKeys[i].data, key) == 0 && read_number(&settings->mValues[i], &value))
            return value;
    }
    return otherwise;
}

bool fbx_find_axes(const struct aiScene *scene, Transform *transform, Problem *problem)
{
    /* Each setting names the file's axis that becomes our x, y or z. */
    static const struct {
        const char *axis, *sign;
        Vec3 becomes;
    } ROLES[] = {
        {"CoordAxis", "CoordAxisSign", {1, 0, 0}},
        {"UpAxis", "UpAxisSign", {0, 1, 0}},
        {"FrontAxis", "FrontAxisSign", {0, 0, 1}},
    };
    double unit_m = setting(scene, "UnitScaleFactor", 1.0) * METRES_PER_CM;
    if (!(unit_m >= 1e-9 && unit_m <= 1e9))
        return problem_set(problem, "its UnitScaleFactor is impossible; set the scene's units and export it again");

    bool is_used[3] = {0};
    for (int role = 0; role < 3; role++) {
        double named = setting(scene, ROLES[role].axis, role);
        int axis = named == 0.0 ? 0 : named == 1.0 ? 1 : named == 2.0 ? 2 : -1;
        if (axis < 0 || is_used[axis])
            return problem_set(problem, "its %s is impossible; export it again with Y up", ROLES[role].axis);
        is_used[axis] = true;
        double factor = setting(scene, ROLES[role].sign, 1.0) < 0.0 ? -unit_m : unit_m;
        transform->axes[axis] = vec3_scale(ROLES[role].becomes, (float)factor);
    }
    return true;
}

bool fbx_is_pivot(const struct aiNode *source)
{
    return source->mNumMeshes == 0 && strstr(source->mName.data, "_$AssimpFbx$_");
}

/* NULL for a kind of value that no key takes. */
static YamlNode *as_yaml(const struct aiMetadataEntry *entry, Arena *arena)
{
    double number;
    if (read_number(entry, &number))
        return property_number(number, arena);
    if (entry->mType == AI_AISTRING)
        return property_text(((const struct aiString *)entry->mData)->data, arena);
    if (entry->mType != AI_AIVECTOR3D)
        return NULL;
    const struct aiVector3D *vector = entry->mData;
    return property_point((Vec3){vector->x, vector->y, vector->z}, arena);
}

void fbx_describe_node(const struct aiScene *scene, const struct aiNode *source, ModelNode *node, Arena *arena)
{
    /* The root is assimp's own, and its name must not match a pattern. */
    node->name = source->mParent ? arena_string(arena, source->mName.data) : "";
    node->mesh_name = source->mNumMeshes ? arena_string(arena, scene->mMeshes[source->mMeshes[0]]->mName.data) : "";
    const struct aiMetadata *properties = source->mMetaData;
    for (uint32_t i = 0; properties && i < properties->mNumProperties; i++) {
        YamlNode *value = properties->mValues[i].mData ? as_yaml(&properties->mValues[i], arena) : NULL;
        if (value)
            property_prepend(&node->properties, arena_string(arena, properties->mKeys[i].data), value);
    }
}
