#include "tests/unit/test.h"

#include "server/host/cores.h"
#include "server/host/folders.h"
#include "server/host/thread_pool.h"

#include <ftw.h>
#include <sched.h>

#define OTHER_MOUNTS                                 \
    "22 1 8:1 / / rw,relatime - ext4 /dev/sda1 rw\n" \
    "23 22 0:5 / /proc rw shared:2 - proc proc rw\n"
#define VERSION_1_MOUNTS(top)                                                              \
    OTHER_MOUNTS "31 22 0:27 " top " /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n" \
                 "32 22 0:28 " top " /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
#define VERSION_1_LIMIT(folder, quota) \
    "sys/fs/cgroup/" folder "/cpu.cfs_quota_us", quota "\n", "sys/fs/cgroup/" folder "/cpu.cfs_period_us", "100000\n"

/* After the two files of /proc come the path and the text of each other file. */
#define CORES_WITH(groups, mounts, ...) \
    cores_with((const char *[]){"proc/self/cgroup", groups, "proc/self/mountinfo", mounts, __VA_ARGS__, NULL})

static const char VERSION_2_MOUNT[] =
    OTHER_MOUNTS "30 22 0:26 / /sys/fs/cgroup rw shared:9 master:1 - cgroup2 cgroup2 rw,nsdelegate\n";

enum { IN_MASK = 16, MAX_FILES = 16 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static uint32_t cores_with(const char *const *texts)
{
    BundleFile files[MAX_FILES];
    uint32_t count = 0;
    for (; texts[0]; texts += 2)
        files[count++] = (BundleFile){.path = texts[0], .bytes = {(const uint8_t *)texts[1], strlen(texts[1])}};

    char root[] = "/tmp/npcd-cores-XXXXXX";
    Problem problem;
    ck_assert_ptr_nonnull(mkdtemp(root));
    EXPECT(folder_fill(root, files, count, &problem), "%s", problem.text);
    uint32_t cores = cores_within_limits(root, IN_MASK);
    ck_assert_int_eq(nftw(root, remove_entry, MAX_FILES, FTW_DEPTH | FTW_PHYS), 0);
    return cores;
}

static uint32_t cores_in_container(const char *cpu_max)
{
    return CORES_WITH("0::/\n", VERSION_2_MOUNT, "sys/fs/cgroup/cpu.max", cpu_max);
}

TEST(a_containers_limit_is_rounded_up_to_whole_cores)
{
    ck_assert_uint_eq(cores_in_container("200000 100000\n"), 2);
    ck_assert_uint_eq(cores_in_container("200001 100000\n"), 3);
    ck_assert_uint_eq(cores_in_container("1000 100000\n"), 1);
    ck_assert_uint_eq(cores_in_container("200000 50000\n"), 4);
}

TEST(a_limit_gives_no_more_than_the_mask_has)
{
    ck_assert_uint_eq(cores_in_container("max 100000\n"), IN_MASK);
    ck_assert_uint_eq(cores_in_container("6400000 100000\n"), IN_MASK);
    ck_assert_uint_eq(cores_in_container("4294967297 1\n"), IN_MASK);
}

TEST(the_least_limit_on_the_way_up_binds_and_a_neighbours_does_not)
{
    ck_assert_uint_eq(CORES_WITH("0::/pods/ours/a:b\n", VERSION_2_MOUNT, "sys/fs/cgroup/pods/cpu.max", "800000 100000",
                                 "sys/fs/cgroup/pods/ours/cpu.max", "300000 100000",
                                 "sys/fs/cgroup/pods/ours/a:b/cpu.max", "500000 100000",
                                 "sys/fs/cgroup/pods/theirs/cpu.max", "100000 100000"),
                      3);
    ck_assert_uint_eq(CORES_WITH("0::/a/b/c\n", VERSION_2_MOUNT, "sys/fs/cgroup/a/cpu.max", "500000 100000"), 5);
}

TEST(version_1_follows_the_cpu_controller_and_not_one_with_a_like_name)
{
    ck_assert_uint_eq(CORES_WITH("4:cpu,cpuacct:/a/b\n3:cpuset:/c\n", VERSION_1_MOUNTS("/"),
                                 VERSION_1_LIMIT("cpu,cpuacct/a", "400000"), VERSION_1_LIMIT("cpu,cpuacct/a/b", "-1"),
                                 VERSION_1_LIMIT("cpu,cpuacct/c", "100000"), VERSION_1_LIMIT("cpuset/a", "100000")),
                      4);
}

TEST(a_container_may_be_shown_only_its_own_part_of_the_hierarchy)
{
    ck_assert_uint_eq(CORES_WITH("4:cpu,cpuacct:/docker/f00\n", VERSION_1_MOUNTS("/docker/f00"),
                                 VERSION_1_LIMIT("cpu,cpuacct", "150000")),
                      2);
    ck_assert_uint_eq(CORES_WITH("4:cpu,cpuacct:/docker/f00/in\n", VERSION_1_MOUNTS("/docker/f00"),
                                 VERSION_1_LIMIT("cpu,cpuacct/in", "300000")),
                      3);
}

TEST(a_mount_of_groups_that_we_are_not_in_sets_no_limit)
{
    ck_assert_uint_eq(CORES_WITH("4:cpu,cpuacct:/docker/f00d\n", VERSION_1_MOUNTS("/docker/f00"),
                                 VERSION_1_LIMIT("cpu,cpuacct", "100000"), VERSION_1_LIMIT("cpu,cpuacctd", "100000")),
                      IN_MASK);
    ck_assert_uint_eq(CORES_WITH("0::/../other\n", VERSION_2_MOUNT, "sys/fs/cgroup/cpu.max", "100000 100000"), IN_MASK);
}

TEST(both_versions_may_be_mounted_at_once)
{
    const char *mounts = VERSION_1_MOUNTS("/") "33 22 0:29 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n";
    ck_assert_uint_eq(CORES_WITH("4:cpu,cpuacct:/a\n0::/b\n", mounts, VERSION_1_LIMIT("cpu,cpuacct/a", "600000")), 6);
    ck_assert_uint_eq(CORES_WITH("4:cpu,cpuacct:/a\n0::/b\n", mounts, "sys/fs/cgroup/unified/b/cpu.max", "7 1"), 7);
}

TEST(a_mounts_paths_may_have_escapes)
{
    ck_assert_uint_eq(CORES_WITH("0::/a\\x2db/c\n", "30 22 0:26 /a\\134x2db /my\\040groups rw - cgroup2 none rw\n",
                                 "my groups/c/cpu.max", "200000 100000\n"),
                      2);
}

TEST(files_that_are_absent_or_make_no_sense_set_no_limit)
{
    ck_assert_uint_eq(cores_within_limits("/nonexistent", IN_MASK), IN_MASK);
    const char *const nonsense[] = {"", "\n", "100000", "100000 0", "0 100000", "-5 -1", "lots 100000"};
    for (size_t i = 0; i < COUNT_OF(nonsense); i++)
        ck_assert_uint_eq(cores_in_container(nonsense[i]), IN_MASK);

    const char *cut_short = "\n - \n1 2 - cgroup2 a b\n30 22 0:26 / /sys/fs/cgroup rw - cgroup2\n30 22 0:26 / /\\04";
    ck_assert_uint_eq(CORES_WITH("0::/\n", cut_short, "sys/fs/cgroup/cpu.max", "1 1"), IN_MASK);
    ck_assert_uint_eq(CORES_WITH("\n0\n0:\n0::\n", VERSION_2_MOUNT, "sys/fs/cgroup/cpu.max", "1 1"), IN_MASK);
}

TEST(a_pool_of_no_given_size_keeps_to_the_affinity_mask)
{
    cpu_set_t before, one = {0};
    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    CPU_SET((size_t)sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    Executor *pool = thread_pool_create(0);
    ck_assert_int_eq(sched_setaffinity(0, sizeof before, &before), 0);
    ck_assert_uint_eq(pool->workers, 1);
    thread_pool_destroy(pool);
}
