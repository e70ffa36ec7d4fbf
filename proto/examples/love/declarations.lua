-- As much of the library's headers as the game uses, for LuaJIT's FFI. The headers say what it all means.
return [[
enum { NPCD_MAX_IN_VIEW = 2048 };
enum { NPCD_CONNECTING, NPCD_PLAYING, NPCD_CLOSED, NPCD_RECONNECTING };
enum { NPCD_WALK, NPCD_RUN, NPCD_CROUCH };
enum { NPCD_DOORS, NPCD_OBSTACLES, NPCD_LIGHTS, NPCD_GROUND_ITEMS, NPCD_USABLES };
enum { NPCD_DOOR_OPEN, NPCD_DOOR_CLOSED, NPCD_DOOR_LOCKED };
enum { NPCD_KEY_METER = 4 };
enum {
    NPCD_NOISE = 1, NPCD_HIT, NPCD_DEATH, NPCD_BARK, NPCD_MISS, NPCD_THROWN, NPCD_REFUSAL, NPCD_SPEECH, NPCD_GAME_EVENT
};
enum {
    NPCD_ARCHETYPE_NAMES, NPCD_STATE_NAMES, NPCD_KEY_NAMES, NPCD_ACTION_NAMES, NPCD_ITEM_NAMES, NPCD_LINE_NAMES,
    NPCD_REFUSAL_NAMES
};
enum {
    NPCD_ATTACK = 1, NPCD_TAKEDOWN, NPCD_AIM, NPCD_RELOAD, NPCD_DODGE, NPCD_THROW, NPCD_PICK_UP, NPCD_DROP_ITEM,
    NPCD_USE_ITEM, NPCD_USE, NPCD_USE_DOOR
};

typedef struct NpcdClient NpcdClient;
typedef struct NpcdSession NpcdSession;
typedef void (*NpcdCollide)(void *context, const float from[3], float to[3]);

typedef struct {
    uint32_t slot, generation;
} NpcdId;

typedef struct {
    int32_t position_cm[3], velocity_cm_s[3];
    uint32_t tick;
} NpcdMotion;

typedef struct {
    uint32_t name, tick, ticks, repeats, outcome, item;
    NpcdId target;
} NpcdAction;

typedef struct {
    uint32_t slot, generation, archetype;
    NpcdMotion motion;
    uint32_t facing, state, gait, link, head_turn, health, max_health;
    NpcdId target;
    NpcdAction action;
    uint32_t wielded;
} NpcdEntity;

typedef struct {
    NpcdEntity entity;
    float position[3], velocity[3];
    float yaw, look_yaw, action_s;
    uint32_t is_avatar;
} NpcdSample;

typedef struct {
    uint32_t count;
    uint32_t values[48];
} NpcdKeys;

typedef struct {
    uint32_t name, type;
    double number;
    NpcdId entity;
    float position[3];
    char text[64];
} NpcdKey;

typedef struct {
    char name[64];
    uint32_t state, item;
    float base[3], size[3];
    float yaw, radius, intensity;
} NpcdFixture;

typedef struct {
    uint32_t item, count, loaded, magazine;
    float range;
} NpcdStack;

typedef struct {
    uint64_t tick;
    uint32_t kind, name;
    NpcdId actor, subject;
    float position[3];
    float amount;
} NpcdEvent;

typedef struct {
    float move_x, move_z, yaw;
    uint32_t gait;
} NpcdInput;

typedef struct {
    uint32_t kind;
    NpcdId target;
    float point[3];
    uint32_t item, number;
    uint64_t seen_tick;
} NpcdDeed;

typedef struct {
    const char *name, *text;
    NpcdId target;
    float point[3];
    float amount;
} NpcdCommand;

typedef struct {
    float speed_m_s[3];
    float acceleration_m_s2, radius_m;
} NpcdBody;

typedef struct {
    const char *token, *server_key, *game_version;
    float max_delay_s;
} NpcdOptions;

NpcdClient *npcd_client_connect(const char *host, uint16_t port, const NpcdOptions *options);
void npcd_client_destroy(NpcdClient *client);
NpcdSession *npcd_client_session(NpcdClient *client);
uint32_t npcd_client_poll(NpcdClient *client);
void npcd_client_send_input(NpcdClient *client, const NpcdInput *input);
const char *npcd_session_close_reason(const NpcdSession *session);
uint32_t npcd_session_sample(const NpcdSession *session, NpcdSample *samples, uint32_t capacity);
void npcd_session_predict(NpcdSession *session, NpcdCollide collide, void *context);
const NpcdBody *npcd_session_body(const NpcdSession *session);
bool npcd_session_do(NpcdSession *session, const NpcdDeed *deed);
bool npcd_session_command(NpcdSession *session, const NpcdCommand *command);
bool npcd_session_talk(NpcdSession *session, const NpcdId *npc, const char *text);
bool npcd_session_next_event(NpcdSession *session, NpcdEvent *event);
const char *npcd_session_event_label(const NpcdSession *session);
const char *npcd_session_event_text(const NpcdSession *session);
const char *npcd_session_name(const NpcdSession *session, uint32_t list, uint32_t number);
const NpcdStack *npcd_session_inventory(const NpcdSession *session, uint32_t *count);
const NpcdFixture *npcd_session_fixtures(const NpcdSession *session, uint32_t kind, uint32_t *count);
const NpcdKeys *npcd_session_keys(const NpcdSession *session, const NpcdEntity *entity);
bool npcd_keys_next(const NpcdKeys *keys, uint32_t *cursor, NpcdKey *key);
uint32_t npcd_session_tick_rate(const NpcdSession *session);
float npcd_session_hour(const NpcdSession *session);
]]
