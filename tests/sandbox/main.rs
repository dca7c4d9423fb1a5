//! The sandbox, on this machine and on weaker ones that we make by taking features away from our
//! own child process. Mischief is aimed only at what the test has set up.

mod cleanup;
mod correct;
mod hosts;
mod machine;
mod mischief;
mod native;
mod posix;
mod refusals;
mod timing;
mod warm;
