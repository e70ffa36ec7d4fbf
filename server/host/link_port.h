/* The TCP port of the link: it carries bytes to and from a LinkServer, on the loop's thread. */
#pragma once

#include "server/host/address.h"
#include "server/link/link_server.h"

#include <jansson.h>
#include <uv.h>

#define GAME_SECRET_VARIABLE "NPCD_GAME_SECRET"
#define CONTROLLER_SECRET_VARIABLE "NPCD_CONTROLLER_SECRET"
#define LINK_OPTIONS_TITLE "The link to a game's server or a controller (also as variables, such as NPCD_LINK)"

/* Each may be NULL. With no address there is no port, and with no file the secret's variable is read. */
typedef struct {
    const char *address;
    const char *game_secret_file, *controller_secret_file;
} LinkOptions;

extern const Fields LINK_OPTION_FIELDS;

typedef struct LinkPort LinkPort;

/* Binds, so that a mistake is found before the level loads. NULL if it cannot, or there is no secret. */
LinkPort *link_port_open(const LinkOptions *options, uv_loop_t *loop, Problem *problem);

/* Takes connections from now on. `on_news` may be NULL, and is called when something has come, or has been sent. */
void link_port_start(LinkPort *port, const Sim *sim, bool is_lock_step, void (*on_news)(void *context), void *context);

/* NULL if there is no port. */
const Address *link_port_address(const LinkPort *port);

/* Once it has started. Its time is brought up to date. */
LinkServer *link_port_server(LinkPort *port);

/* Those, and then the link's. Valid until the next call. */
Inputs link_port_add_inputs(LinkPort *port, Inputs inputs);

/* After the server has sent: reads again from those who have room now, and drops those who are slow to close. */
void link_port_tend(LinkPort *port);

/* On failure the old ones are kept. */
bool link_port_reread_secrets(LinkPort *port, Problem *problem);

uint32_t link_port_peer_count(const LinkPort *port);

/* Adds `link`, if there is a port. */
void link_port_describe(const LinkPort *port, const Sim *sim, json_t *status);

/* The loop must run dry between these two. Both allow NULL. */
void link_port_close(LinkPort *port);
void link_port_destroy(LinkPort *port);
