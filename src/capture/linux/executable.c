#include "capture/linux/executable.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define NATIVE_CLASS (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32)

struct executable {
    int descriptor;
    struct stat file;
    ElfW(Ehdr) header;
};

static bool is_program(const char *path, struct stat *file) {
    return stat(path, file) == 0 && S_ISREG(file->st_mode) && access(path, X_OK) == 0;
}

static int open_on_path(const char *command, struct stat *file) {
    if (strchr(command, '/'))
        return is_program(command, file) ? open(command, O_RDONLY | O_CLOEXEC) : -1;
    for (const char *folders = getenv("PATH"); folders;) {
        const char *end = strchrnul(folders, ':');
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s%s%s", (int)(end - folders), folders, end > folders ? "/" : "",
                 command);
        if (is_program(path, file))
            return open(path, O_RDONLY | O_CLOEXEC);
        folders = *end ? end + 1 : NULL;
    }
    return -1;
}

static bool read_at(const struct executable *executable, uint64_t offset, void *into, size_t size) {
    return offset <= INT64_MAX && pread(executable->descriptor, into, size, (off_t)offset) == (ssize_t)size;
}

static bool open_elf(const char *command, struct executable *executable) {
    executable->descriptor = open_on_path(command, &executable->file);
    if (executable->descriptor < 0)
        return false;
    if (read_at(executable, 0, &executable->header, sizeof executable->header) &&
        memcmp(executable->header.e_ident, ELFMAG, SELFMAG) == 0)
        return true;
    close(executable->descriptor);
    return false;
}

static enum vms_obstacle obstacle_in_loader(const struct executable *executable) {
    ElfW(Phdr) segment;
    for (size_t i = 0;
         i < executable->header.e_phnum &&
         read_at(executable, executable->header.e_phoff + i * sizeof segment, &segment, sizeof segment);
         i++) {
        char loader[PATH_MAX] = "";
        if (segment.p_type == PT_INTERP && segment.p_filesz < sizeof loader)
            return read_at(executable, segment.p_offset, loader, segment.p_filesz) &&
                           strstr(loader, "ld-musl")
                       ? VMS_FOREIGN
                       : VMS_NO_OBSTACLE;
    }
    return VMS_STATIC;
}

enum vms_obstacle vms_obstacle_in(const char *command) {
    struct executable executable;
    if (!open_elf(command, &executable))
        return VMS_NO_OBSTACLE;
    enum vms_obstacle obstacle = executable.header.e_ident[EI_CLASS] != NATIVE_CLASS ? VMS_FOREIGN
                                 : executable.file.st_mode & (S_ISUID | S_ISGID)
                                     ? VMS_PRIVILEGED
                                     : obstacle_in_loader(&executable);
    close(executable.descriptor);
    return obstacle;
}

static bool read_section(const struct executable *executable, size_t index, ElfW(Shdr) * section) {
    return index < executable->header.e_shnum &&
           read_at(executable, executable->header.e_shoff + index * sizeof *section, section,
                   sizeof *section);
}

bool vms_executable_has_section(const char *command, const char *wanted) {
    struct executable executable;
    if (!open_elf(command, &executable))
        return false;
    ElfW(Shdr) names, section;
    char name[64];
    size_t size = strlen(wanted) + 1;
    bool found = false;
    if (executable.header.e_ident[EI_CLASS] == NATIVE_CLASS && size <= sizeof name &&
        read_section(&executable, executable.header.e_shstrndx, &names))
        for (size_t i = 0; !found && read_section(&executable, i, &section); i++)
            found = read_at(&executable, names.sh_offset + section.sh_name, name, size) &&
                    memcmp(name, wanted, size) == 0;
    close(executable.descriptor);
    return found;
}
