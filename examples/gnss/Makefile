TOOLCHAIN ?= arm-none-eabi-
BOARD ?= lm3s6965evb
export BOARD

CFLAGS = -mcpu=cortex-m3 -mthumb -Os -std=c2x -ffreestanding -nostdlib -Wall -Wextra -Werror

build/firmware.elf: $(wildcard src/*)
	mkdir -p build
	$(TOOLCHAIN)gcc $(CFLAGS) -T src/$(BOARD).ld -o $@ src/*.c -lgcc

.PHONY: test flash
test: build/firmware.elf
	@for test in tests/*.test.sh; do sh $$test || exit 1; echo "ok $$test"; done

flash:
	@echo "This example runs in qemu only. Put your board's flashing command here." && false
