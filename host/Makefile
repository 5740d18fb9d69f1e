# Builds the engine alone, as OpenBench asks: make -j EXE=NAME [CC=COMPILER] [EVALFILE=NETWORK]
# The simulators and the web page are left out, so nothing is fetched.
EXE ?= zaffre
BUILD ?= ../build/make-$(notdir $(CC))
NETWORK = $(if $(EVALFILE),-DZAFFRE_NETWORK="$$(realpath "$(EVALFILE)")",-UZAFFRE_NETWORK)

.PHONY: engine
engine:
	cmake -S .. -B "$(BUILD)" --log-level=ERROR --no-warn-unused-cli -DCMAKE_C_COMPILER="$(CC)" \
	    -DVERILATOR=OFF -DSIMGRID_LIBRARY=OFF -DNPM=OFF $(NETWORK) $(CMAKE_FLAGS)
	+cmake --build "$(BUILD)" --target zaffre
	cp "$(BUILD)/zaffre" "$(EXE)"
