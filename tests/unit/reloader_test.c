/* The watcher, on real files, and the reloader's thread, on files that the test hands out when it chooses. */
#include "tests/unit/test.h"

#include "server/host/files.h"
#include "server/host/reloader.h"
#include "server/host/watch.h"

#include <ftw.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

typedef struct {
    char path[32];
    char origin[4096];
    Bundle bundle;
    Watch watch;
} Folder;

static void write_in_place(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* Goes into a new folder, and reads its one file and one that is missing. */
static void enter(Folder *folder)
{
    *folder = (Folder){"/tmp/npcd-watch-XXXXXX", .bundle.source = file_read};
    ck_assert(getcwd(folder->origin, sizeof folder->origin) && mkdtemp(folder->path) && chdir(folder->path) == 0);
    write_in_place("world.yaml", "one");
    ck_assert(bundle_get(&folder->bundle, "world.yaml", &(Bytes){0}, &(Problem){0}));
    ck_assert(!bundle_get(&folder->bundle, "trees/new.xml", &(Bytes){0}, &(Problem){0}));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void leave(Folder *folder)
{
    watch_release(&folder->watch);
    bundle_release(&folder->bundle);
    ck_assert(chdir(folder->origin) == 0 && nftw(folder->path, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

/* 0 if it never fires. */
static int polls_until_it_fires(Watch *watch)
{
    for (int polls = 1; polls < 10; polls++) {
        if (watch_poll(watch))
            return polls;
    }
    return 0;
}

static void save_by_renaming(void)
{
    ck_assert(file_replace("world.yaml", bytes_of("two"), &(Problem){0}));
}

static void switch_a_link(void)
{
    write_in_place("other.yaml", "two");
    ck_assert(symlink("other.yaml", "link") == 0 && rename("link", "world.yaml") == 0);
}

static void delete_the_file(void)
{
    ck_assert(unlink("world.yaml") == 0);
}

static void create_the_missing_file(void)
{
    ck_assert(mkdir("trees", 0700) == 0);
    write_in_place("trees/new.xml", "");
}

static void (*const SAVES[])(void) = {save_by_renaming, switch_a_link, delete_the_file, create_the_missing_file};

TEST(every_way_of_saving_is_noticed_and_other_files_are_not)
{
    for (size_t i = 0; i < COUNT_OF(SAVES); i++) {
        Folder folder;
        enter(&folder);
        watch_follow(&folder.watch, &folder.bundle);
        write_in_place(".world.yaml.swp", "scrap");
        ck_assert_int_eq(polls_until_it_fires(&folder.watch), 0);
        SAVES[i]();
        ck_assert_int_eq(polls_until_it_fires(&folder.watch), 1 + WATCH_QUIET_POLLS);
        leave(&folder);
    }
}

TEST(a_save_between_reading_and_watching_is_not_lost)
{
    for (size_t i = 0; i < COUNT_OF(SAVES); i++) {
        Folder folder;
        enter(&folder);
        SAVES[i]();
        watch_follow(&folder.watch, &folder.bundle);
        ck_assert_int_gt(polls_until_it_fires(&folder.watch), 0);
        leave(&folder);
    }
}

TEST(a_burst_of_writes_is_one_save)
{
    static const char *const PARTS[] = {"", "t", "tw", "two", "two!", "two!!"};
    Folder folder;
    enter(&folder);
    watch_follow(&folder.watch, &folder.bundle);
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        write_in_place("world.yaml", PARTS[i]);
        ck_assert(!watch_poll(&folder.watch));
    }
    ck_assert_int_eq(polls_until_it_fires(&folder.watch), WATCH_QUIET_POLLS);

    Bundle saved = {.source = file_read};
    ck_assert(bundle_get(&saved, "world.yaml", &(Bytes){0}, &(Problem){0}));
    watch_follow(&folder.watch, &saved);
    ck_assert_int_eq(polls_until_it_fires(&folder.watch), 0);
    bundle_release(&saved);
    leave(&folder);
}

static uv_sem_t is_reading, may_finish;

static bool read_slowly(const char *path, Bytes *bytes, Problem *problem)
{
    (void)path, (void)bytes;
    uv_sem_post(&is_reading);
    uv_sem_wait(&may_finish);
    return problem_set(problem, "it is not there");
}

static uint64_t finish_next(Reloader *reloader, const Edition *running)
{
    uv_sem_post(&may_finish);
    while (!reloader_take(reloader))
        sched_yield();
    uint64_t number = reloader_take(reloader)->number;
    reloader_finish(reloader, running);
    return number;
}

TEST(requests_made_during_a_reload_are_served_together_by_the_next)
{
    ck_assert(uv_sem_init(&is_reading, 0) == 0 && uv_sem_init(&may_finish, 0) == 0);
    Edition running = {0};
    ContentRequest request = {.world_path = "world.yaml"};
    Reloader *reloader = reloader_start(&(ReloaderDef){&request, .source = read_slowly}, &running);

    ck_assert_uint_eq(reloader_request(reloader, CAUSE_SIGNAL), 1);
    uv_sem_wait(&is_reading);
    ck_assert_uint_eq(reloader_request(reloader, CAUSE_ADMIN), 2);
    ck_assert_uint_eq(reloader_request(reloader, CAUSE_SIGNAL), 2);
    ck_assert_ptr_null(reloader_take(reloader));
    ck_assert_uint_eq(finish_next(reloader, &running), 1);
    uv_sem_wait(&is_reading);
    ck_assert_uint_eq(finish_next(reloader, &running), 2);

    /* One that nobody takes does not hold up stopping. */
    ck_assert_uint_eq(reloader_request(reloader, CAUSE_ADMIN), 3);
    uv_sem_wait(&is_reading);
    uv_sem_post(&may_finish);
    reloader_stop(reloader);
    uv_sem_destroy(&is_reading);
    uv_sem_destroy(&may_finish);
}
