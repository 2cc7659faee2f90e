# A target in the local ENU frame, predicted to the time of its picture.
int64 POWER=0
int64 SAILING=1
int64 FISHING=2
int64 RESTRICTED=3
int64 TOWING=4
int64 PERSON=5  # A distress beacon.
int64 MARK=6  # A buoy or a beacon.

int64 id  # Positive, and stays with the target.
float64 east_m
float64 north_m
float64 v_east_mps  # Over ground.
float64 v_north_mps
float64 length_m
float64 position_sigma_m  # One standard deviation.
float64 velocity_sigma_mps
float64 yaw_rad  # Her heading, if she has_heading.
bool has_heading
int64 status
bool tentative  # It may yet prove to be a false echo.
bool lost
bool ghost  # A virtual ship, laid over the live traffic.

uint32 mmsi  # 0: unknown.
int32 radar_id -1  # -1: none.
string name
bool length_assumed  # Nothing has told her length, so it is a cautious guess.
float64 age_s  # Of her last report. Since then she has been dead-reckoned.
