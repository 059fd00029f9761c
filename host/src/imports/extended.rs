//! The imports of `hostsense:extended`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::{Imports, NOT_GRANTED};
use crate::bindings::files::Content;
use crate::bindings::fs::Refusal;
use crate::bindings::{caller, clock, commands, files, fs, markers, packing, processes};
use crate::caller::{cause, markers as marker_files, packing as skill_files, program};
use crate::grants::Records;
use crate::{Entry, grants};

impl files::Host for Imports {
    fn read(&mut self, path: String, limit: u32) -> Result<Content, Refusal> {
        fs::Host::read(self, path, limit).map(Content::Bytes)
    }

    fn read_input(&mut self, path: String, limit: u32) -> Result<Content, String> {
        caller::Host::read_input(self, path, limit).map(Content::Bytes)
    }

    fn read_record(&mut self, path: String, offset: u64, limit: u32) -> Result<Content, Refusal> {
        if self.consent.records == Records::Withheld {
            return Err(Refusal::Denied);
        }
        let path = Path::new(&path);
        let real = self.world.real_path(path)?;
        if !self.consent.records.admit(path, &real, offset) {
            return Err(Refusal::NotGranted);
        }
        let limit = grants::MAX_RECORD_CHUNK_BYTES.min(limit.into());
        let chunk = self.world.read_record(&real, offset, limit as usize)?;
        Ok(Content::Bytes(chunk))
    }

    fn read_keys(&mut self, path: String, limit: u32) -> Result<Content, Refusal> {
        let limit = (grants::MAX_FILE_BYTES + 1).min(limit.into());
        self.read_if(&path, limit, grants::may_read_keys)
            .map(Content::Bytes)
    }

    fn read_program(&mut self, path: String, limit: u32) -> Result<Content, Refusal> {
        let is_granted = |path: &Path, real: &Path| {
            let has_run_bit = (self.world.os() != "windows")
                .then(|| self.world.entry(real) == Ok(Some(Entry::Executable)));
            grants::may_read_program(path, real, has_run_bit)
        };
        let limit = grants::MAX_PROGRAM_BYTES.min(limit.into());
        self.read_if(&path, limit, is_granted).map(Content::Bytes)
    }
}

impl clock::Host for Imports {
    fn pause(&mut self, millis: u32) -> bool {
        if self.pause_left_ms == 0 {
            return false;
        }
        let millis = u64::from(millis).clamp(1, self.pause_left_ms);
        self.pause_left_ms -= millis;
        std::thread::sleep(Duration::from_millis(millis));
        true
    }
}

impl processes::Host for Imports {
    fn are_slow(&mut self) -> bool {
        false
    }
}

impl commands::Host for Imports {
    fn run(&mut self, argv: Vec<String>, cwd: String) -> Result<caller::Probed, String> {
        let (program, args) = argv
            .split_first()
            .filter(|(program, _)| self.consent.may_run(Path::new(program)))
            .ok_or(NOT_GRANTED)?;
        let mut command = Command::new(program);
        command.args(args).current_dir(cwd);
        program::run(
            &mut command,
            grants::MAX_RUN_MS,
            grants::MAX_RUN_OUTPUT_BYTES,
        )
        .map_err(cause)
    }
}

impl markers::Host for Imports {
    fn mark(&mut self, name: String) -> Option<bool> {
        let folder = marker_files::folder(&*self.world).filter(|_| self.consent.may_mark(&name))?;
        marker_files::mark(&folder, &name).ok()
    }

    fn is_marked(&mut self, name: String) -> Option<bool> {
        let folder = marker_files::folder(&*self.world).filter(|_| self.consent.may_mark(&name))?;
        folder.join(name).try_exists().ok()
    }
}

impl packing::Host for Imports {
    fn own_program(&mut self) -> Option<packing::Program> {
        self.consent.may_pack().then(skill_files::own_program)?.ok()
    }

    fn write_file(&mut self, path: String, bytes: Vec<u8>, executable: bool) -> Result<(), String> {
        if !self.consent.may_write(&path) {
            return Err(NOT_GRANTED.into());
        }
        skill_files::replace(Path::new(&path), &bytes, executable).map_err(cause)
    }
}
