# cmocka tests of the parts that decide things. They need no device.
unit_tests = tests/unit/back_off tests/unit/cpu_model tests/unit/plan tests/unit/prefault \
	tests/unit/recorded tests/unit/split tests/unit/start_up
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
EXTRA_DIST += tests/unit/unit.h tests/unit/h200-16-threads.txt tests/unit/h200-1-thread.txt \
	tests/unit/h100-all-routines.txt tests/unit/h200-all-routines.txt

unit_libraries = libcore.la -lcmocka
tests_unit_back_off_LDADD = $(unit_libraries)
tests_unit_cpu_model_LDADD = $(unit_libraries)
tests_unit_split_LDADD = $(unit_libraries)
tests_unit_plan_LDADD = $(unit_libraries)
tests_unit_prefault_LDADD = $(unit_libraries)
tests_unit_recorded_LDADD = $(unit_libraries)
tests_unit_start_up_LDADD = $(unit_libraries)

unit_tests += tests/unit/built_in tests/unit/node tests/unit/screen tests/unit/selection
tests_unit_built_in_LDADD = $(unit_libraries)
tests_unit_node_LDADD = $(unit_libraries)
tests_unit_selection_LDADD = $(unit_libraries)
tests_unit_screen_LDADD = $(unit_libraries)

unit_tests += tests/unit/lapack_workload
tests_unit_lapack_workload_SOURCES = tests/unit/lapack_workload.c src/tool/lapack_workload.c src/tool/command.c
tests_unit_lapack_workload_LDADD = $(unit_libraries)
