#include "config/level/import.h"

#include "config/level/fbx.h"
#include "config/level/gltf.h"
#include "config/level/triangulate.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <string.h>

typedef struct {
    const struct aiScene *scene;
    const Gltf *gltf; /* NULL for FBX */
    Model *model;
    Problem *problem;
} Import;

static Transform combine(const Transform *outer, const Transform *inner)
{
    Transform combined = {.origin = transform_point(outer, inner->origin)};
    for (int i = 0; i < 3; i++)
        combined.axes[i] = transform_direction(outer, inner->axes[i]);
    return combined;
}

static Transform transform_of(const struct aiMatrix4x4 *m)
{
    return (Transform){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}}, {m->a4, m->b4, m->c4}};
}

static const char *label_of(const ModelNode *node)
{
    return node->name[0] ? node->name : node->mesh_name[0] ? node->mesh_name : "(unnamed)";
}

static bool report_index(const Import *import, const ModelNode *node)
{
    return problem_set(import->problem, "the mesh of the node '%.80s' has an index out of range; export the file again",
                       label_of(node));
}

static bool add_faces(const Import *import, const ModelNode *node, const struct aiMesh *mesh, uint32_t first_vertex)
{
    /* A mirror turns faces inside out, which would make floors into ceilings. */
    const Vec3 *axes = node->transform.axes;
    bool is_mirrored = vec3_dot(vec3_cross(axes[0], axes[1]), axes[2]) < 0.0f;

    for (uint32_t f = 0; f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        uint32_t count = face->mNumIndices;
        uint32_t corners[MAX_FACE_CORNERS];
        if (count > MAX_FACE_CORNERS)
            return problem_set(import->problem, "a face of '%.80s' has over %d corners; export the level triangulated",
                               label_of(node), MAX_FACE_CORNERS);
        for (uint32_t i = 0; i < count; i++) {
            if (face->mIndices[i] >= mesh->mNumVertices)
                return report_index(import, node);
            corners[is_mirrored ? count - 1 - i : i] = first_vertex + face->mIndices[i];
        }
        if (count >= 3)
            triangulate_face(&import->model->geometry, corners, count, 0);
    }
    return true;
}

static bool add_mesh(const Import *import, const ModelNode *node, const struct aiMesh *mesh)
{
    Geometry *geometry = &import->model->geometry;
    uint32_t first_vertex = geometry->vertices.count;
    if ((uint64_t)geometry->triangles.count + mesh->mNumFaces > MAX_MODEL_TRIANGLES ||
        (uint64_t)first_vertex + mesh->mNumVertices > 3 * (uint64_t)MAX_MODEL_TRIANGLES)
        return problem_set(import->problem, TOO_MANY_TRIANGLES, MAX_MODEL_TRIANGLES);

    for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
        const struct aiVector3D *source = &mesh->mVertices[i];
        Vec3 vertex = transform_point(&node->transform, (Vec3){source->x, source->y, source->z});
        if (!vec3_is_finite(vertex))
            return problem_set(import->problem,
                               "the node '%.80s' has a coordinate that is NaN or infinite; mend its mesh or its "
                               "transform, and export the file again",
                               label_of(node));
        ARRAY_PUSH(&geometry->vertices, vertex);
    }
    return add_faces(import, node, mesh, first_vertex);
}

static bool add_node(const Import *import, const struct aiNode *source, const Transform *transform)
{
    Model *model = import->model;
    ModelNode node = {.transform = *transform, .first_triangle = model->geometry.triangles.count};
    uint64_t expected = 0;
    if (import->gltf)
        expected = gltf_describe_node(import->gltf, source->mName.data, &node, &model->arena);
    else
        fbx_describe_node(import->scene, source, &node, &model->arena);

    for (uint32_t i = 0; i < source->mNumMeshes; i++) {
        if (!add_mesh(import, &node, import->scene->mMeshes[source->mMeshes[i]]))
            return false;
    }
    node.triangle_count = model->geometry.triangles.count - node.first_triangle;
    ARRAY_PUSH(&model->nodes, node);
    return node.triangle_count >= expected || report_index(import, &node);
}

static bool add_tree(const Import *import, const struct aiNode *source, const Transform *parent, uint32_t depth)
{
    Transform own = transform_of(&source->mTransformation);
    Transform transform = combine(parent, &own);
    uint32_t index = import->model->nodes.count;
    bool is_real = import->gltf || !fbx_is_pivot(source);
    if (depth > MAX_NODE_DEPTH)
        return problem_set(import->problem, "nodes are nested over %d deep; flatten the scene", MAX_NODE_DEPTH);
    if (is_real && !add_node(import, source, &transform))
        return false;

    for (uint32_t i = 0; i < source->mNumChildren; i++) {
        if (!add_tree(import, source->mChildren[i], &transform, depth + is_real))
            return false;
    }
    if (is_real)
        import->model->nodes.items[index].end = import->model->nodes.count;
    return true;
}

/* assimp leaves out an FBX mesh that it cannot read, and says so only in its log. That would be a hole in the level. */
static void note_dropped_object(const char *line, char *context)
{
    Problem *dropped = (Problem *)(void *)context;
    const char *cause = strstr(line, "FBX-DOM") ? strstr(line, "FBX-DOM") : strstr(line, "FBX-Parser");
    if (cause && strncmp(line, "Error", strlen("Error")) == 0 && !dropped->text[0])
        problem_set(dropped, "%.*s", (int)strcspn(cause, "\n"), cause);
}

static const struct aiScene *run_assimp(MemoryFiles *files, Problem *dropped)
{
    static const char *const UNWANTED[] = {
        AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,   AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
        AI_CONFIG_IMPORT_FBX_READ_LIGHTS,    AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS,
    };
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    for (size_t i = 0; i < COUNT_OF(UNWANTED); i++)
        aiSetImportPropertyInteger(properties, UNWANTED[i], 0);
    struct aiFileIO io = memory_files_io(files);
    struct aiLogStream log = {note_dropped_object, (char *)dropped};
    aiAttachLogStream(&log);
    const struct aiScene *scene = aiImportFileExWithProperties(files->items[0].path, 0, &io, properties);
    aiDetachLogStream(&log);
    aiReleasePropertyStore(properties);
    return scene;
}

static bool import_files(const LevelDef *def, MemoryFiles *files, const Gltf *gltf, Model *model, Problem *problem)
{
    Problem dropped = {0};
    const struct aiScene *scene = run_assimp(files, &dropped);
    /* Meshes with no triangles were never shown to it, so it has dropped them all itself. */
    if (!scene && gltf && strstr(aiGetErrorString(), "has no faces"))
        return problem_set(problem, "a mesh has every index out of range; export the file again");
    if (!scene)
        return problem_set(problem, "it is damaged or cut short (%.300s); export it again%s", aiGetErrorString(),
                           gltf ? "" : ", as FBX 2011 or later");

    Transform root = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    bool is_read = dropped.text[0]
                       ? problem_set(problem, "part of it is damaged (%.300s); export it again", dropped.text)
                       : gltf || fbx_find_axes(scene, &root, problem);
    for (int i = 0; i < 3; i++)
        root.axes[i] = level_turn_and_scale(def, root.axes[i]);
    if (is_read && scene->mRootNode)
        is_read = add_tree(&(Import){scene, gltf, model, problem}, scene->mRootNode, &root, 0);
    aiReleaseImport(scene);
    return is_read;
}

bool import_model(const LevelDef *def, Bundle *bundle, Bytes bytes, Model *model, Diagnostics *diagnostics)
{
    Gltf gltf = {0};
    Problem problem;
    bool is_read = path_has_extension(def->path, ".fbx")
                       ? import_files(def, &(MemoryFiles){&(BundleFile){"level.fbx", bytes}, 1}, NULL, model, &problem)
                       : gltf_open(&gltf, def->path, bytes, bundle, &problem) &&
                             import_files(def, &gltf.files, &gltf, model, &problem);
    if (!is_read)
        diagnostics_error(diagnostics, (Location){def->path, gltf.broken_line, gltf.broken_column}, "%s", problem.text);
    gltf_release(&gltf);
    return is_read;
}
