/*
 * A connection to npcd over ENet. Each frame, poll it, send the player's input, and draw what its session holds.
 *
 * No call blocks, except that connecting looks up the host's name. A client is for one thread at a time.
 */
#pragma once

#include "proto/client/session.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct NpcdClient NpcdClient;

/* NULL if memory runs out. Any other failure, now or later, closes the session with a reason. */
NpcdClient *npcd_client_connect(const char *host, uint16_t port);

/* Tells the server, without waiting for an answer. */
void npcd_client_destroy(NpcdClient *client);

NpcdSession *npcd_client_session(NpcdClient *client);

/* Takes in whatever has arrived. */
NpcdStatus npcd_client_poll(NpcdClient *client);

/* Call this about once a tick while playing. It also carries deeds and acknowledges snapshots; without it the avatar
 * soon stops. */
void npcd_client_send_input(NpcdClient *client, const NpcdInput *input);

/* Including UDP and IP headers. */
uint64_t npcd_client_bytes_received(const NpcdClient *client);

#ifdef __cplusplus
}
#endif
