//! The data sets: their source files, and their conversion to CSV with the target as the last column.

use std::io::{Read, read_to_string};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;

use super::fetch::SourceFile;

pub(super) struct Dataset {
    pub(super) name: &'static str,
    pub(super) is_embedded: bool,
    pub(super) files: &'static [SourceFile<'static>],
    /// Converts the contents of `files` to CSV.
    pub(super) convert_to_csv: fn(&[Vec<u8>]) -> Result<String>,
}

/// Describes a file of the last release of scikit-learn that has the Boston data.
const fn describe_sklearn_file(name: &'static str, sha256: &'static str) -> SourceFile<'static> {
    let url =
        "https://raw.githubusercontent.com/scikit-learn/scikit-learn/1.1.3/sklearn/datasets/data/";
    SourceFile { name, url, sha256 }
}

pub(super) const DATASETS: [Dataset; 8] = [
    Dataset {
        name: "iris",
        is_embedded: true,
        files: &[describe_sklearn_file(
            "iris.csv",
            "f13ffa8fdd56fd8e6c8d16d4081a3fbd3114bcd0aae4256c43205169cd9d1449",
        )],
        convert_to_csv: convert_iris,
    },
    Dataset {
        name: "boston",
        is_embedded: true,
        files: &[describe_sklearn_file(
            "boston_house_prices.csv",
            "d98212636026544fc9b9c0f372e5f819872e6fa6fa757ab025efdda22180f2d6",
        )],
        convert_to_csv: convert_boston,
    },
    Dataset {
        name: "wine",
        is_embedded: true,
        files: &[describe_sklearn_file(
            "wine_data.csv",
            "10e8a802908b34f86e5da8ce962f3c806694bc98450a18f61851af59f324bede",
        )],
        convert_to_csv: convert_wine,
    },
    Dataset {
        name: "breast-cancer",
        is_embedded: true,
        files: &[describe_sklearn_file(
            "breast_cancer.csv",
            "fed3eb72d0575ef6192293f5093c6e801b1476b577d0386bf4455504522172ed",
        )],
        convert_to_csv: convert_breast_cancer,
    },
    Dataset {
        name: "diabetes",
        is_embedded: true,
        files: &[
            describe_sklearn_file(
                "diabetes_data_raw.csv.gz",
                "a3e94cc7cea00f8a84fa5f6345203913a68efa42df18f87ddf9bead721bfd503",
            ),
            describe_sklearn_file(
                "diabetes_target.csv.gz",
                "8e53f65eb811df43c206f3534bb3af0e5fed213bc37ed6ba36310157d6023803",
            ),
        ],
        convert_to_csv: convert_diabetes,
    },
    Dataset {
        name: "digits",
        is_embedded: true,
        files: &[describe_sklearn_file(
            "digits.csv.gz",
            "09f66e6debdee2cd2b5ae59e0d6abbb73fc2b0e0185d2e1957e9ebb51e23aa22",
        )],
        convert_to_csv: convert_digits,
    },
    Dataset {
        name: "california",
        is_embedded: false,
        files: &[SourceFile {
            name: "cal_housing.tgz",
            url: "https://ndownloader.figshare.com/files/5976036",
            sha256: "aaa5c9a6afe2225cc2aed2723682ae403280c4a3695a2ddda4ffb5d8215ea681",
        }],
        convert_to_csv: convert_california,
    },
    Dataset {
        name: "covertype",
        is_embedded: false,
        files: &[SourceFile {
            name: "covtype.data.gz",
            url: "https://ndownloader.figshare.com/files/5976039",
            sha256: "614360d0257557dd1792834a85a1cdebfadc3c4f30b011d56afee7ffb5b15771",
        }],
        convert_to_csv: convert_covertype,
    },
];

/// The first line of the source has the shape and the names of the classes.
fn convert_iris(files: &[Vec<u8>]) -> Result<String> {
    let mut lines = str::from_utf8(&files[0])?.lines();
    let species: Vec<_> = lines.next().unwrap_or_default().split(',').skip(2).collect();
    let rows = lines.map(|line| {
        let (features, class) = line.rsplit_once(',').context("expected a comma in each row")?;
        Ok(format!(
            "{features},{}",
            species.get(class.parse::<usize>()?).context("a class index is out of range")?
        ))
    });
    build_csv(
        "sepal_length,sepal_width,petal_length,petal_width,species",
        rows.collect::<Result<Vec<_>>>()?,
    )
}

fn convert_boston(files: &[Vec<u8>]) -> Result<String> {
    let mut lines = str::from_utf8(&files[0])?.lines().skip(1);
    build_csv(&lines.next().unwrap_or_default().replace('"', ""), lines)
}

fn convert_wine(files: &[Vec<u8>]) -> Result<String> {
    let header = "alcohol,malic_acid,ash,alcalinity_of_ash,magnesium,total_phenols,flavanoids,\
        nonflavanoid_phenols,proanthocyanins,color_intensity,hue,od280_od315,proline,cultivar";
    build_csv(header, str::from_utf8(&files[0])?.lines().skip(1))
}

fn convert_breast_cancer(files: &[Vec<u8>]) -> Result<String> {
    let features = "radius texture perimeter area smoothness compactness concavity concave_points \
        symmetry fractal_dimension";
    let names = ["mean_*,", "*_error,", "worst_*,"].map(|pattern| {
        features.split(' ').map(|feature| pattern.replace('*', feature)).collect::<String>()
    });
    build_csv(&(names.concat() + "benign"), str::from_utf8(&files[0])?.lines().skip(1))
}

fn convert_diabetes(files: &[Vec<u8>]) -> Result<String> {
    let features = read_to_string(decompress_gzip(&files[0]))?;
    let targets = read_to_string(decompress_gzip(&files[1]))?;
    let rows = features.lines().zip(targets.lines()).map(|(features, target)| {
        Ok(format!("{},{}", features.replace(' ', ","), target.parse::<f64>()?))
    });
    build_csv("age,sex,bmi,bp,s1,s2,s3,s4,s5,s6,progression", rows.collect::<Result<Vec<_>>>()?)
}

fn convert_digits(files: &[Vec<u8>]) -> Result<String> {
    let pixels: String =
        (0..64).map(|pixel| format!("pixel_{}_{},", pixel / 8, pixel % 8)).collect();
    build_csv(&(pixels + "digit"), read_to_string(decompress_gzip(&files[0]))?.lines())
}

/// Converts as scikit-learn does: totals become means per household, and values are in $100,000.
fn convert_california(files: &[Vec<u8>]) -> Result<String> {
    let mut archive = tar::Archive::new(decompress_gzip(&files[0]));
    let mut entries = archive.entries()?.map_while(Result::ok);
    let data =
        entries.find(|entry| entry.path().is_ok_and(|path| path.ends_with("cal_housing.data")));
    let text = read_to_string(data.context("the archive does not contain cal_housing.data")?)?;
    let rows = text.lines().map(|line| {
        let cells =
            line.split(',').map(|cell| cell.trim().parse()).collect::<Result<Vec<f64>, _>>()?;
        let [longitude, latitude, age, rooms, bedrooms, population, households, income, value] =
            cells[..]
        else {
            bail!("expected 9 cells in each row, found {}", cells.len());
        };
        let [rooms, bedrooms, occupants] =
            [rooms, bedrooms, population].map(|total| total / households);
        let row =
            [income, age, rooms, bedrooms, population, occupants, latitude, longitude, value / 1e5];
        Ok(row.map(|cell| cell.to_string()).join(","))
    });
    let header =
        "MedInc,HouseAge,AveRooms,AveBedrms,Population,AveOccup,Latitude,Longitude,MedHouseVal";
    build_csv(header, rows.collect::<Result<Vec<_>>>()?)
}

fn convert_covertype(files: &[Vec<u8>]) -> Result<String> {
    let numeric_columns = "Elevation,Aspect,Slope,Horizontal_Distance_To_Hydrology,\
        Vertical_Distance_To_Hydrology,Horizontal_Distance_To_Roadways,Hillshade_9am,Hillshade_Noon,\
        Hillshade_3pm,Horizontal_Distance_To_Fire_Points";
    let format_one_hot_columns =
        |name, count| (0..count).map(|number| format!(",{name}_{number}")).collect::<String>();
    let header = [
        numeric_columns,
        &format_one_hot_columns("Wilderness_Area", 4),
        &format_one_hot_columns("Soil_Type", 40),
        ",Cover_Type",
    ];
    build_csv(&header.concat(), read_to_string(decompress_gzip(&files[0]))?.lines())
}

fn decompress_gzip(gzip: &[u8]) -> impl Read {
    MultiGzDecoder::new(gzip)
}

fn build_csv(header: &str, rows: impl IntoIterator<Item: AsRef<str>>) -> Result<String> {
    let column_count = header.split(',').count();
    let mut csv = format!("{header}\n");
    for row in rows {
        let cell_count = row.as_ref().split(',').count();
        ensure!(
            cell_count == column_count,
            "expected {column_count} cells in each row, found {cell_count}"
        );
        csv.extend([row.as_ref(), "\n"]);
    }
    Ok(csv)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
        let mut compressed = Vec::new();
        flate2::read::GzEncoder::new(bytes, flate2::Compression::fast())
            .read_to_end(&mut compressed)
            .unwrap();
        compressed
    }

    #[test]
    fn california_has_means_per_household() {
        let row = b"-122.250000,37.500000,41.000000,800.000000,150.000000,300.000000,100.000000,8.5,450000.0\n";
        let mut archive = tar::Builder::new(Vec::new());
        let mut header = tar::Header::new_gnu();
        header.set_size(row.len() as u64);
        archive.append_data(&mut header, "CaliforniaHousing/cal_housing.data", &row[..]).unwrap();
        let csv = convert_california(&[compress_gzip(&archive.into_inner().unwrap())]).unwrap();
        assert_eq!(csv.lines().nth(1), Some("8.5,41,8,1.5,300,3,37.5,-122.25,4.5"));
    }

    #[test]
    fn covertype_has_54_features_and_a_class() {
        let build_files = |cell_count| [compress_gzip(vec!["1"; cell_count].join(",").as_bytes())];
        assert!(
            convert_covertype(&build_files(55)).unwrap().contains(",Soil_Type_39,Cover_Type\n1,")
        );
        let error = convert_covertype(&build_files(54)).unwrap_err();
        assert_eq!(error.to_string(), "expected 55 cells in each row, found 54");
    }
}
