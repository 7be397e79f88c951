fn main() {
    // The course is built into the program, and Cargo cannot see that by itself.
    println!("cargo::rerun-if-changed=../../course/exercises");
}
