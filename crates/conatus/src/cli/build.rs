//! `conatus build`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use conatus_firmware::{Builder, Error};

use super::target::SettingArguments;
use super::{Status, problems};

#[derive(Args)]
#[command(mut_arg("world", |world| world.help("Take every size from the bounds that can be proved in this world")))]
pub(super) struct Build {
    /// An agent's file, a project of one agent, or the folder of an Embedded-BDI project
    #[arg(value_name = "AGENT")]
    path: PathBuf,
    /// The folder for the crate and the C header
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also compile the static library, with cargo, for a target such as thumbv7m-none-eabi
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// All the sensors, as in `dirty,at/2` [default: the beliefs that are read and never added]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    sensors: Option<Vec<String>>,
    /// The actions that may finish after their method has returned
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    late: Vec<String>,
    /// Receive messages, even if the program shows no sign of them
    #[arg(long)]
    messages: bool,
    /// Link floating point, even if the program shows no need of it
    #[arg(long, conflicts_with = "integers")]
    floats: bool,
    #[command(flatten)]
    settings: SettingArguments,
}

impl Build {
    fn builder(&self) -> Builder {
        let builder = self.late.iter().fold(self.settings.firmware(&self.path), Builder::late);
        let sensors = self.sensors.iter().map(|sensors| sensors.iter().filter(|sensor| !sensor.is_empty()));
        let builder = sensors.fold(builder, Builder::sensors);
        let builder = if self.messages { builder.messages() } else { builder };
        if self.floats { builder.floats() } else { builder }
    }

    fn write(&self) -> Result<String, Error> {
        let firmware = self.builder().build()?;
        let (warnings, sources) = firmware.warnings();
        problems::show(warnings, sources);
        firmware.write_crate(&self.out)?;
        let file = |extension| self.out.join(firmware.name()).with_extension(extension).display().to_string();
        let mut summary = format!("{firmware}\ncrate:   {}\nheader:  {}", self.out.display(), file("h"));
        if let Some(folder) = firmware.functions_folder() {
            summary += &format!("\nadapter: {}, to be compiled with -I {}", file("cpp"), folder.display());
        }
        if let Some(target) = &self.target {
            summary += &format!("\nlibrary: {}", firmware.compile_library(&self.out, target)?.display());
        }
        Ok(summary)
    }

    pub(super) fn execute(&self) -> Result<(), Status> {
        let summary = self.write().map_err(|error| {
            let (errors, sources) = error.problems();
            problems::show(errors, sources);
            if error.is_limit() { Status::LimitReached } else { Status::UnusableInput }
        })?;
        // The firmware has been written, whether or not anybody reads this.
        let _ = writeln!(std::io::stdout(), "{summary}");
        Ok(())
    }
}
