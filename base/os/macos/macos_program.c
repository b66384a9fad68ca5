// What only a program links, and not a library.
#include "base/os/process.h"

#include "base/os/directory.h"

#include <mach-o/dyld.h>

// A program outside a bundle keeps its Info.plist in this section. Without the last key, a window
// on a Retina display may be drawn at half the resolution.
__asm__(".pushsection __TEXT,__info_plist,regular,no_dead_strip\n"
        ".ascii \"<?xml version='1.0' encoding='UTF-8'?><plist version='1.0'><dict>\"\n"
        ".ascii \"<key>CFBundleName</key><string>silt</string>\"\n"
        ".ascii \"<key>NSHighResolutionCapable</key><true/></dict></plist>\"\n"
        ".popsection");

char *os_program_directory(void) {
    char path[OS_PATH_MAX];
    return _NSGetExecutablePath(path, &(uint32_t){sizeof path}) == 0 ? os_real_directory(path)
                                                                     : NULL;
}
