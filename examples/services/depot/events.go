package depot

// ParcelWeighed says what a parcel weighed when it came in.
type ParcelWeighed struct {
	ParcelID string `json:"parcel_id"`
	Kilos    int    `json:"kilos"`
}
