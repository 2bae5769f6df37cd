# Kept for a year.
resource "aws_s3_bucket" "logs" {
  bucket = var.bucket_name
}

module "network" {
  source = "./network"
}

locals {
  days = 365
}
