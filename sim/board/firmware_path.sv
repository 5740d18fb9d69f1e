// The emulator finds its firmware when it runs, so that it can be installed.
import "DPI-C" function string board_firmware_path();
