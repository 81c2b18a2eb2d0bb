// The console of a Cortex-M board in QEMU.
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
void put(const char *text);
void put_bytes(const char *bytes, size_t length);
void put_number(int32_t number);
#ifdef __cplusplus
}
#endif
