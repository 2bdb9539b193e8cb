fuzz_lib = static_library('tl-fuzz', 'tl-fuzz.c', c_args: test_args, dependencies: support_dep)
fuzz_dep = declare_dependency(link_with: fuzz_lib, link_args: '-Wl,--wrap=tl_binary_open',
                              dependencies: support_dep)

test('replay', executable('test-replay', 'test-replay.c', c_args: test_args, dependencies: fuzz_dep),
     suite: 'unit', env: test_env, protocol: 'tap', timeout: 600)

# Only Clang can link this, in the build that tests/fuzz/run makes.
executable('fuzz', 'fuzz.c', c_args: test_args, link_args: '-fsanitize=fuzzer',
           dependencies: fuzz_dep, build_by_default: false)
