package io.fastload.internal.storages.s3;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.FastLoadException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Single requests to a bucket. They use the connector's client, which retries throttling and server errors, and its
 * settings for encryption and storage classes.
 */
final class Bucket {
    /** Metadata by which a writer knows its own object, when the answer to its write was lost. */
    private static final String WRITER = "fastload-writer";

    private static final int CONDITIONAL_TRIES = 4;

    /** An object that has its content, and no name until it is completed. */
    record Upload(String key, String id, String partTag, String writer) {}

    record Listed(String key, Instant written) {}

    private final S3Client client;
    private final RequestFactory requests;
    private final String name;
    private final String endpoint;

    Bucket(FileSystem fileSystem) {
        S3AFileSystem connector = (S3AFileSystem) fileSystem;
        client = connector.getS3AInternals().getAmazonS3Client("FastLoad's repository");
        requests = connector.getRequestFactory();
        name = connector.getUri().getHost();
        endpoint = connector.getConf().get("fs.s3a.endpoint", "S3");
    }

    Optional<byte[]> get(String key) throws IOException {
        return ifThere(() -> client.getObjectAsBytes(
                        requests.newGetObjectRequestBuilder(key).build())
                .asByteArrayUnsafe());
    }

    Optional<Instant> written(String key) throws IOException {
        return head(key).map(HeadObjectResponse::lastModified);
    }

    /** The sorted names of the objects and folders directly under a prefix. */
    List<String> children(String prefix) throws IOException {
        return call(() -> pages(prefix, "/")
                .flatMap(page -> Stream.concat(
                        page.contents().stream().map(object -> object.key()),
                        page.commonPrefixes().stream().map(folder -> folder.prefix())))
                .map(key -> key.substring(prefix.length()).replaceFirst("/$", ""))
                .filter(child -> !child.isEmpty())
                .distinct()
                .sorted()
                .toList());
    }

    /** The objects directly under a prefix. */
    List<Listed> in(String prefix) throws IOException {
        return objects(prefix, "/");
    }

    /** Every object whose key starts so. */
    List<Listed> under(String prefix) throws IOException {
        return objects(prefix, null);
    }

    private List<Listed> objects(String prefix, @Nullable String delimiter) throws IOException {
        return call(() -> pages(prefix, delimiter)
                .flatMap(page -> page.contents().stream())
                .map(object -> new Listed(object.key(), object.lastModified()))
                .toList());
    }

    void put(String key, byte[] content) throws IOException {
        call(() -> client.putObject(
                requests.newPutObjectRequestBuilder(key, PutObjectOptions.defaultOptions(), content.length, false)
                        .build(),
                RequestBody.fromBytes(content)));
    }

    /** Returns false if the key is taken. */
    boolean create(String key, byte[] content) throws IOException {
        String writer = UUID.randomUUID().toString();
        return conditionally(
                key,
                writer,
                () -> client.putObject(
                        requests.newPutObjectRequestBuilder(
                                        key, PutObjectOptions.defaultOptions(), content.length, false)
                                .metadata(Map.of(WRITER, writer))
                                .ifNoneMatch("*")
                                .build(),
                        RequestBody.fromBytes(content)));
    }

    Upload begin(String key, byte[] content) throws IOException {
        String writer = UUID.randomUUID().toString();
        String id = call(() -> client.createMultipartUpload(
                        requests.newMultipartUploadRequestBuilder(key, PutObjectOptions.defaultOptions())
                                .metadata(Map.of(WRITER, writer))
                                .build())
                .uploadId());
        String tag = call(() -> client.uploadPart(
                        requests.newUploadPartRequestBuilder(key, id, 1, true, content.length)
                                .build(),
                        RequestBody.fromBytes(content))
                .eTag());
        return new Upload(key, id, tag, writer);
    }

    /** Returns false if the key is taken, or the upload has been aborted. */
    boolean complete(Upload upload) throws IOException {
        List<CompletedPart> parts = List.of(
                CompletedPart.builder().partNumber(1).eTag(upload.partTag).build());
        return conditionally(
                upload.key,
                upload.writer,
                () -> client.completeMultipartUpload(requests.newCompleteMultipartUploadRequestBuilder(
                                upload.key, upload.id, parts, PutObjectOptions.defaultOptions())
                        .ifNoneMatch("*")
                        .build()));
    }

    void abort(Upload upload) throws IOException {
        ifThere(() -> client.abortMultipartUpload(requests.newAbortMultipartUploadRequestBuilder(upload.key, upload.id)
                .build()));
    }

    void delete(String key) throws IOException {
        ifThere(() ->
                client.deleteObject(requests.newDeleteObjectRequestBuilder(key).build()));
    }

    /**
     * After any failure the object itself says who won. A loser may see only a broken connection, and a winner whose
     * answer was lost is refused when the client tries again.
     */
    private boolean conditionally(String key, String writer, Runnable write) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                write.run();
                return true;
            } catch (SdkException e) {
                Optional<HeadObjectResponse> winner = head(key);
                if (winner.isPresent()) {
                    return winner.get().metadata().entrySet().stream()
                            .anyMatch(entry -> Ascii.equalsIgnoreCase(entry.getKey(), WRITER)
                                    && entry.getValue().equals(writer));
                }
                int status = e instanceof S3Exception refusal ? refusal.statusCode() : 0;
                if (status == HttpURLConnection.HTTP_PRECON_FAILED || isAbsence(e)) {
                    return false;
                }
                // A conflict is another writer's request that is still under way.
                if (status != HttpURLConnection.HTTP_CONFLICT || attempt == CONDITIONAL_TRIES) {
                    throw failure(e);
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100L << attempt));
            }
        }
    }

    private Optional<HeadObjectResponse> head(String key) throws IOException {
        return ifThere(() ->
                client.headObject(requests.newHeadObjectRequestBuilder(key).build()));
    }

    private Stream<ListObjectsV2Response> pages(String prefix, @Nullable String delimiter) {
        return client
                .listObjectsV2Paginator(
                        request -> request.bucket(name).prefix(prefix).delimiter(delimiter))
                .stream();
    }

    private interface Request<T> {
        T send() throws IOException;
    }

    @CanIgnoreReturnValue
    private <T> Optional<T> ifThere(Request<T> request) throws IOException {
        try {
            return Optional.of(request.send());
        } catch (SdkException e) {
            if (isAbsence(e)) {
                return Optional.empty();
            }
            throw failure(e);
        }
    }

    @CanIgnoreReturnValue
    private <T> T call(Request<T> request) throws IOException {
        try {
            return request.send();
        } catch (SdkException e) {
            throw failure(e);
        }
    }

    /** A bucket that is missing is not one that is empty. */
    private static boolean isAbsence(SdkException failure) {
        return failure instanceof NoSuchKeyException
                || (failure instanceof S3Exception refusal
                        && refusal.awsErrorDetails() != null
                        && "NoSuchUpload".equals(refusal.awsErrorDetails().errorCode()));
    }

    private IOException failure(SdkException cause) {
        IOException failure = new IOException("bucket " + name + " at " + endpoint + ": "
                + (cause instanceof S3Exception refusal && refusal.awsErrorDetails() != null
                        ? requireNonNullElse(refusal.awsErrorDetails().errorMessage(), "status " + refusal.statusCode())
                                + (refusal.statusCode() == HttpURLConnection.HTTP_FORBIDDEN
                                        ? " Check the keys under s3 in the site file, and their rights"
                                        : "")
                        : FastLoadException.describe(cause)));
        failure.addSuppressed(cause);
        return failure;
    }
}
