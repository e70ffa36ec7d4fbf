/*
 * A connection to npcd over ENet. Each frame, poll it, give it the player's input, and draw its session's samples.
 *
 * No call blocks, except that connecting looks up the host's name. A client is for one thread at a time. If the server
 * falls silent it connects again, from a new socket, for as long as the server would keep the avatar.
 */
#pragma once

#include "proto/client/session.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct NpcdClient NpcdClient;

/* NULL if memory runs out. Any other failure, now or later, closes the session with a reason. `options` may be NULL. */
NpcdClient *npcd_client_connect(const char *host, uint16_t port, const NpcdOptions *options);

/* Tells the server that the player has left for good, without waiting for an answer. */
void npcd_client_destroy(NpcdClient *client);

NpcdSession *npcd_client_session(NpcdClient *client);

/*
 * Takes in whatever has arrived, and moves the session's time on to now. Nothing is sent until the first call. A game
 * that goes 5 s without one is taken to have lost its connection, and comes back at the next.
 */
NpcdStatus npcd_client_poll(NpcdClient *client);

/*
 * Call this in every frame, at any frame rate: it sends at the server's tick rate. It also carries deeds, commands and
 * talk, and acknowledges snapshots, and without it the avatar soon stops.
 */
void npcd_client_send_input(NpcdClient *client, const NpcdInput *input);

/* Drops the connection without a word and makes another, as when the device has changed networks. */
void npcd_client_reconnect(NpcdClient *client);

/* To wait on until it can be read, and for nothing else; or -1. It may change whenever the client is not playing. */
int64_t npcd_client_socket(const NpcdClient *client);

/* Including UDP and IP headers. */
uint64_t npcd_client_bytes_received(const NpcdClient *client);

#ifdef __cplusplus
}
#endif
