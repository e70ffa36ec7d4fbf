/*
 * Joins a server, runs east for two seconds, and prints what it hears and sees.
 *
 *   walk [HOST [PORT [SERVER_KEY]]]    with any token in the variable NPCD_TOKEN
 */
#include "proto/client/client.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <poll.h>
#endif

enum { FRAME_MS = 16, FRAMES = 125 };

static void wait_for_next_frame(void)
{
#ifdef _WIN32
    Sleep(FRAME_MS);
#else
    poll(NULL, 0, FRAME_MS);
#endif
}

static void print_barks(NpcdSession *session)
{
    NpcdEvent event;
    while (npcd_session_next_event(session, &event)) {
        if (event.kind == NPCD_BARK)
            printf("someone barks %s\n", npcd_session_name(session, NPCD_LINE_NAMES, event.name));
    }
}

static void print_view(const NpcdSession *session)
{
    static NpcdSample samples[NPCD_MAX_IN_VIEW];
    uint32_t count = npcd_session_sample(session, samples, NPCD_MAX_IN_VIEW);
    for (const NpcdSample *it = samples; it < samples + count; it++) {
        const char *archetype = npcd_session_name(session, NPCD_ARCHETYPE_NAMES, it->entity.archetype);
        const char *state = npcd_session_name(session, NPCD_STATE_NAMES, it->entity.state);
        printf("%s at %.1f %.1f %.1f: %s\n", it->is_avatar ? "you" : archetype, (double)it->position[0],
               (double)it->position[1], (double)it->position[2], state);
    }
}

/* False if the session ends first. */
static bool play(NpcdClient *client)
{
    const NpcdInput run_east = {.move_x = 1.0f, .yaw = 1.5708f, .gait = NPCD_RUN};
    for (int frame = 0; frame < FRAMES;) {
        NpcdStatus status = npcd_client_poll(client);
        if (status == NPCD_CLOSED)
            return false;
        if (status == NPCD_PLAYING)
            frame++;

        npcd_client_send_input(client, &run_east);
        print_barks(npcd_client_session(client));
        wait_for_next_frame();
    }
    return true;
}

int main(int argc, char **argv)
{
    const char *host = argc > 1 ? argv[1] : "127.0.0.1";
    uint16_t port = (uint16_t)(argc > 2 ? strtoul(argv[2], NULL, 10) : 7777);
    NpcdOptions options = {.token = getenv("NPCD_TOKEN"), .server_key = argc > 3 ? argv[3] : NULL};
    NpcdClient *client = npcd_client_connect(host, port, &options);
    if (!client)
        return EXIT_FAILURE;

    NpcdSession *session = npcd_client_session(client);
    bool has_played = play(client);
    if (has_played)
        print_view(session);
    else
        fprintf(stderr, "%s\n", npcd_session_close_reason(session));

    npcd_client_destroy(client);
    return has_played ? EXIT_SUCCESS : EXIT_FAILURE;
}
