/// A run is mostly small allocations on several threads, which the system's allocator, and musl's above all, is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    evcompat::run(std::env::args_os())
}
