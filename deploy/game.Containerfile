# An image of a game: npcd's, with content that has been baked, checked and tested. GAME is the folder of world.yaml.
#
#   buildah build --format docker -f deploy/game.Containerfile -t game GAME
ARG NPCD_IMAGE=npcd
FROM ${NPCD_IMAGE}
COPY . /game

# Root owns the content, so that the server cannot change it. The checks run as the server will.
USER 0:0
RUN ["npcd", "bake", "/game/world.yaml", "--output", "/game/world.npcdlevel"]
USER 65532:65532
RUN ["npcd", "check", "/game"]
RUN ["npcd", "test", "/game"]

ENV NPCD_WORLD=/game/world.yaml \
    NPCD_LEVEL=/game/world.npcdlevel
