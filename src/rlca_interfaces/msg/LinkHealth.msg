# One input of fusion. Ages are infinite until something is heard.
string name
float64 age_s  # Of any good sentence.
float64 target_age_s  # Of a target's report.
float64 receiver_age_s  # Of another sign of life from an AIS receiver, a radar or a detector.
